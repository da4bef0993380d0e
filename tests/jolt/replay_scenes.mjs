// Reads a JSON list of scenes, and prints a line for each with what real Jolt gives for its `expect` and `rays`.
import { readFileSync } from 'node:fs';
import { simulate } from './jolt_world.mjs';

for (const scene of JSON.parse(readFileSync(0, 'utf8'))) console.log(JSON.stringify(simulate(scene)));
