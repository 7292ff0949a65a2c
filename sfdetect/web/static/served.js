"use strict";

// Ask the server: a POST if there is a body. The token is in no cookie, since other programs on
// this host would be sent it.
function ask(path, body) {
  return fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: {
      Authorization: `Bearer ${document.body.dataset.token}`,
      "Content-Type": "application/json",
    },
    body,
    // Under the page's no-referrer policy, some browsers would give the origin as "null".
    referrerPolicy: "strict-origin",
  });
}
