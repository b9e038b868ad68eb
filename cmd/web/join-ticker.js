// A Web Worker that ticks each second. The page's own timers may slow to one a minute when hidden.

postMessage(null);
setInterval(() => postMessage(null), 1000);
