// What is being typed, kept for this tab so that a reload or another page loses nothing; and files dropped on it.

import { button } from "./controls.js";
import { h, icon } from "./dom.js";
import { toast } from "./states.js";

const MAX_FILE_BYTES = 8_000_000;
const drafts = new Map();

export const loadDraft = (name) => drafts.get(name) ?? JSON.parse(sessionStorage.getItem(name) ?? "{}");

export function keepDraft(name, draft) {
  drafts.set(name, draft);
  try {
    sessionStorage.setItem(name, JSON.stringify(draft));
  } catch {
    sessionStorage.removeItem(name); // over the browser's quota: it lasts until a reload
  }
}

async function textOf(file) {
  if (file.size > MAX_FILE_BYTES) throw new Error(`${file.name} is over the limit of 8 MB.`);
  const text = await new Promise((resolve, reject) => {
    const reader = new FileReader(); // unlike file.text(), it heeds a UTF-16 byte-order mark
    reader.onload = () => resolve(reader.result);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsText(file);
  });
  if (/[\0\uFFFD]/.test(text))
    throw new Error(`${file.name} is binary, or not UTF-8 text. Save it as UTF-8, or paste its text.`);
  return text.replace(/\r\n?/g, "\n");
}

/** Let `zone` take dropped files, and return a button that picks them. `take` gets each one's name and text. */
export function takesFiles(zone, label, take, multiple = false) {
  const read = async (files) => {
    if (files.length > 1 && !multiple) return toast("Drop one file here.", true);
    for (const file of files)
      await textOf(file).then(
        (text) => take(file.name, text),
        (error) => toast(error.message, true),
      );
  };
  zone.addEventListener("dragover", (event) =>
    zone.classList.toggle("dropping", event.dataTransfer.types.includes("Files")),
  );
  zone.addEventListener("dragleave", () => zone.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => {
    zone.classList.remove("dropping");
    read([...event.dataTransfer.files]);
  });
  const onchange = () => read([...picker.files]).then(() => (picker.value = ""));
  const picker = h("input", { type: "file", hidden: true, multiple, onchange });
  return [button([icon("upload"), label], () => picker.click(), "quiet.small"), picker];
}
