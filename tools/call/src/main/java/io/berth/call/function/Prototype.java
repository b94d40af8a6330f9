package io.berth.call.function;

import java.util.List;

/** A C function's name and types. */
record Prototype(CType result, String name, List<CType> parameters) {}
