// Loaded on every page: sends the CSRF token with htmx requests, reports failed or slow ones, and closes menus.
(() => {
  const DATABASE_WAIT = 900_000;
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

  // On SQLite a save waits for a large import to finish writing, so allow it longer and say that it is still saving.
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    if (requestConfig.verb === "get") return;
    const slow = document.getElementById("slow");
    const timer = setTimeout(() => (slow.textContent = slow.dataset.message), 3000);
    xhr.timeout = DATABASE_WAIT;
    xhr.addEventListener("loadend", () => {
      clearTimeout(timer);
      slow.textContent = "";
    });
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
      failure.append(
        Object.assign(document.createElement("a"), { href: signInAddress, target: "_blank", text: signIn }),
      );
    }
  });

  for (const silence of ["htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(silence, () => fail(failure.dataset.offline));
  }

  document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());

  // An open menu lies over the page, so it must not stay there when the focus moves on.
  for (const move of ["click", "focusin"]) {
    document.addEventListener(move, ({ target }) => {
      for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
    });
  }

  document.addEventListener("keydown", ({ key, target }) => {
    const menu = key === "Escape" && target.closest("details.menu[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
})();
