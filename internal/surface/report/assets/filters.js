// A tab takes along what has been typed or chosen beside it, and not yet sent.
"use strict";

function carryFilters() {
  const form = document.getElementById("filter");
  for (const tab of document.querySelectorAll("#filters .tabs a")) {
    const query = new URLSearchParams(tab.search);
    for (const name of ["scope", "since"]) {
      const value = form.elements[name].value.trim();
      if (value) query.set(name, value);
      else query.delete(name);
    }
    tab.search = query;
  }
}

document.addEventListener("input", carryFilters);
// Going back may fill the form in again, with no input event.
addEventListener("pageshow", carryFilters);
