// Watches Streamlit's connection, so that a test can wait for the server's answer and never for a fixed time.
// The messages are protocol buffers. These are the numbers of the fields that matter here.
const ASK_TO_RUN = 11, RUN_STARTED = 4, RUN_FINISHED = 6, FINISHED_EARLY_FOR_RERUN = 2;

function fieldsOf(bytes) {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (bytes[at] & 127) * scale;
      if (!(bytes[at++] & 128)) return value;
    }
  };
  const fields = {};
  while (at < bytes.length) {
    const tag = varint();
    const valueOrLength = (fields[tag >> 3] = varint());
    if ((tag & 7) === 2) at += valueOrLength;
  }
  return fields;
}

let [underWay, stage, calmFrames] = [0, "answered", 0];
window.traffic = {
  sent: 0,
  // A few frames more let the page draw the answer, and send whatever that sets off.
  isSettled() {
    const isIdle = document.querySelector("[data-testid=stApp]")?.dataset.testScriptState === "notRunning";
    calmFrames = isIdle && !underWay && stage === "answered" ? calmFrames + 1 : 0;
    if (calmFrames < 6) return false;
    calmFrames = 0;
    return true;
  },
};

function receive({ data }) {
  const fields = fieldsOf(new Uint8Array(data));
  if (RUN_STARTED in fields) stage = "running";
  if (RUN_FINISHED in fields && fields[RUN_FINISHED] !== FINISHED_EARLY_FOR_RERUN && stage === "running") stage = "answered";
}

const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  this.addEventListener("message", receive);
  if (!(ASK_TO_RUN in fieldsOf(message))) return send.call(this, message);
  const deliver = (copy) => {
    [underWay, stage] = [underWay - 1, "asked"];
    send.call(this, copy);
  };
  traffic.sent++;
  underWay++;
  if (DELAY) setTimeout(deliver, DELAY, message.slice());
  else deliver(message);
};
