package io.berth.impl.serve;

import java.nio.file.Path;
import java.util.function.ToLongFunction;

/**
 * The addresses of code that is loaded in this process. Zero stands for a name that it lacks.
 *
 * @param path by which the loader knows it
 * @param function finds the functions that a binding may call
 * @param symbol finds whatever {@code dlsym} does
 */
public record LocalSymbols(Path path, ToLongFunction<String> function, ToLongFunction<String> symbol) {}
