// Runs before the first paint, so that a chosen theme never flashes the other.
if (localStorage.getItem("theme")) document.documentElement.dataset.theme = localStorage.getItem("theme");
