"""What the answers drawn at random say about a trained model."""

from sfdetect.model.cnn import Cnn
from sfdetect.project import Project


def calibrate(project: Project, model: Cnn) -> Cnn:
    return model
