// Prints, for each file, the messages of the Khronos glTF validator. Severity 0 is an error, 1 a warning.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const reports = [];
for (const path of process.argv.slice(2)) {
  const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), { maxIssues: 0 });
  reports.push(report.issues.messages);
}
console.log(JSON.stringify(reports));
