// Paints the part at fault and what it meets, for a highlight or a replay.

// A name is the pointer of a record, or of the body that it belongs to. A joint belongs to neither of its bodies.
const isAmong = (part, names) => names.includes(part.pointer) || (names.includes(part.body) && part.role !== "joint");
const isSolid = (part) => Boolean(ROLES[part.role].color);
const faded = (part) => (part.role === "source" ? part : { ...part, role: "faded" });

// Solids turn red, and their guides keep their look. A record that has no solid has its guides turn red.
// With `hasDetails`, some of a shape's triangles are shown in its place.
function painted(parts, culprits, obstacles, hasDetails) {
  const withSolids = new Set(parts.filter(isSolid).flatMap((part) => [part.pointer, part.body]));
  const withCenters = new Set(parts.filter((part) => part.role === "center").map((part) => part.body));
  return parts.map((part) => {
    if (isAmong(part, culprits)) {
      if (hasDetails) return faded(part);
      const isRed = isSolid(part) || (culprits.includes(part.pointer) && !withSolids.has(part.pointer));
      const mayBeHollow = part.role === "control" && part.pointer !== part.body; // it has shapes of its own
      const isSheer = mayBeHollow || withCenters.has(part.body) || part.role === "sensor";
      return { ...part, isBlamed: true, ...(isRed && { role: "fault", isSheer }) };
    }
    if (!isAmong(part, obstacles) || !isSolid(part)) return part;
    return { ...part, isBlamed: true, role: part.role === "prop" ? "prop" : "obstacle" }; // a probe must show on a red floor
  });
}
