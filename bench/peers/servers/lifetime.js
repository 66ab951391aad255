// A peer listens on loopback, at the port on its command line, and ends with whoever started it.

export const address = { host: "127.0.0.1", port: Number(process.argv[2]) };

process.stdin.on("end", () => process.exit()).resume();
