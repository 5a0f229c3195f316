// What every htmx request shares: the CSRF token, and a failure that cannot be missed.
(() => {
  const failure = document.getElementById("failure");

  function fail(message) {
    failure.textContent = message;
    failure.hidden = false;
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    // Read at each request, because signing in again in another tab replaces the token.
    const token = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
    if (!token) return;
    detail.headers["X-CSRFToken"] = token;
    delete detail.parameters.csrfmiddlewaretoken;
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    // A search or a poll that succeeds must not hide that a save failed.
    if (detail.successful && detail.requestConfig.verb !== "get") failure.hidden = true;
  });

  document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
    const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    if (explained) fail(xhr.responseText);
    else if (![401, 403].includes(xhr.status)) fail(failure.dataset.fault);
    else {
      fail(`${failure.dataset.signedOut} `);
      const { signIn, signInAddress } = failure.dataset;
      failure.append(Object.assign(document.createElement("a"), { href: signInAddress, target: "_blank", text: signIn }));
    }
  });

  for (const silence of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(silence, () => fail(failure.dataset.offline));
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-print]")) print();
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
  });
})();
