// Keeps a student's progress in this tab's sessionStorage.

const STORE = "id3-practice";

export default function ({ data, setStateValue }) {
  try {
    const record = JSON.parse(sessionStorage.getItem(STORE));
    // What another session left is handed over before this one may write over it.
    const isUnheard = record && record.classroom !== data.classroom && !data.heard;
    if (isUnheard) setStateValue("found", { for: data.classroom, record });
    else sessionStorage.setItem(STORE, data.record);
  } catch {
    // The browser may forbid storage. Then nothing is kept.
  }
}
