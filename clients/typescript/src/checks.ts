/** Refuses what the types forbid. Plain JavaScript is not held to them, and Protobuf-ES drops or coerces such values. */

import { ScalarType, type DescEnum, type DescField, type DescMessage, type DescOneof } from "@bufbuild/protobuf";
import { ArgumentError } from "./errors.js";
import { FileSchema } from "./generated/index.js";
import { nearest } from "./spelling.js";

/** Throws an `ArgumentError` unless the value is fit for its place. */
export type Check = (value: unknown, path: string) => void;

const MAKE_A_FILE = "`file(...)` makes a File from text or bytes.";

export function must(be: string, isFit: (value: unknown) => boolean, advice = ""): Check {
  return (value, path) => {
    if (!isFit(value)) throw new ArgumentError(path, `must be ${be}, but is ${describe(value)}. ${advice}`);
  };
}

export const aString = must("a string", (value) => typeof value === "string");
export const aNumber = must("a number", (value) => typeof value === "number" && !Number.isNaN(value));
export const aFunction = must("a function", (value) => typeof value === "function");
const anArray = must("an array", Array.isArray);
const aPlainObject = must("a plain object", isPlain);

/** An object with no keys but these, any of which may be missing or undefined. */
export function anObject(known: Record<string, Check>, advice = ""): Check {
  return (object, path) => {
    aPlainObject(object, path);
    for (const [key, value] of Object.entries(object as object)) {
      if (!Object.hasOwn(known, key)) {
        throw new ArgumentError(`${path}.${key}`, `is unknown. ${suggest(key, Object.keys(known))} ${advice}`);
      }
      if (value !== undefined) known[key](value, `${path}.${key}`);
    }
  };
}

const messageChecks = new Map<DescMessage, Check>();

/** A message, or the fields from which `create` makes one. */
export function aMessage(message: DescMessage): Check {
  return (value, path) => {
    if (!messageChecks.has(message)) messageChecks.set(message, newMessageCheck(message));
    messageChecks.get(message)!(value, path);
  };
}

function newMessageCheck(message: DescMessage): Check {
  const { name, typeName, members, oneofs } = message;
  const known: Record<string, Check> = {
    $typeName: must(`"${typeName}"`, (value) => value === typeName),
    $unknown: anArray,
  };
  for (const member of members) known[member.localName] = member.kind === "oneof" ? aOneof(member) : aField(member);

  const hasFile = message === FileSchema || message.fields.some((field) => field.message === FileSchema);
  const advice = hasFile ? MAKE_A_FILE : name === "Order" ? "Order text goes in `file: file(...)`." : "";
  const isObject = must(`an object with the fields of ${name}`, isPlain, advice);
  const hasFields = anObject(known, advice);
  return (value, path) => {
    isObject(value, path);
    for (const { localName: oneof, fields } of oneofs) {
      const key = fields.find(({ localName }) => localName in (value as object))?.localName;
      const remedy = `Write \`${oneof}: { case: "${key}", value: ... }\`. ${advice}`;
      if (key) throw new ArgumentError(`${path}.${key}`, `is a case of a oneof. ${remedy}`);
    }
    hasFields(value, path);
  };
}

function aOneof({ fields }: DescOneof): Check {
  const cases = new Map(fields.map((field) => [field.localName, aField(field)]));
  const hasKeys = anObject({ case: aString, value: () => {} });
  return (oneof, path) => {
    hasKeys(oneof, path);
    const { case: chosen = "", value } = oneof as { case?: string; value?: unknown };
    if (!chosen && value === undefined) return;
    const check = cases.get(chosen);
    if (!check) throw new ArgumentError(`${path}.case`, `names no case. ${suggest(chosen, [...cases.keys()])}`);
    check(value, `${path}.value`);
  };
}

function aField(field: DescField): Check {
  const check = field.message ? aMessage(field.message) : field.enum ? anEnum(field.enum) : aScalar(field.scalar);
  if (field.fieldKind === "list") {
    return (list, path) => {
      anArray(list, path);
      for (const [index, item] of (list as unknown[]).entries()) check(item, `${path}[${index}]`);
    };
  }
  if (field.fieldKind === "map") {
    return (map, path) => {
      aPlainObject(map, path);
      for (const [key, item] of Object.entries(map as object)) check(item, `${path}[${JSON.stringify(key)}]`);
    };
  }
  return check;
}

function anEnum({ name, values }: DescEnum): Check {
  const names = values.map(({ localName }) => `${name}.${localName}`).join(", ");
  return must(`one of the constants ${names}`, (value) => values.some(({ number }) => number === value));
}

function aScalar(type: ScalarType): Check {
  if (type === ScalarType.STRING) return aString;
  if (type === ScalarType.DOUBLE || type === ScalarType.FLOAT) return aNumber;
  if (type === ScalarType.BOOL) return must("true or false", (value) => typeof value === "boolean");
  if (type === ScalarType.BYTES) return must("a Uint8Array", (value) => value instanceof Uint8Array);
  const bits = ScalarType[type].endsWith("64") ? 64n : 32n;
  const least = /^(UINT|FIXED)/.test(ScalarType[type]) ? 0n : -(2n ** (bits - 1n));
  const most = least + 2n ** bits - 1n;
  return must(`a whole number from ${least} to ${most}`, (value) => {
    const isWhole = Number.isSafeInteger(value) || (typeof value === "bigint" && bits === 64n);
    return isWhole && least <= (value as bigint) && (value as bigint) <= most;
  });
}

function suggest(word: string, known: string[]): string {
  const names = known.filter((name) => !name.startsWith("$"));
  const meant = nearest(word, names);
  return meant ? `Did you mean \`${meant}\`?` : `The choices are: ${names.join(", ") || "none"}.`;
}

function className(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function isPlain(value: unknown): boolean {
  return className(value) === "Object";
}

/** A string is not quoted, since it may hold a token. */
function describe(value: unknown): string {
  if (value === undefined || value === null || typeof value === "number") return String(value);
  return `of type ${typeof value === "object" ? className(value) : typeof value}`;
}
