package io.berth.sources.build;

import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what CMake and the compilers have written into a build directory. */
record GeneratedFiles(Path directory) {
    private static final String CACHE = "CMakeCache.txt";
    private static final Pattern CACHED_VALUE = Pattern.compile("(?m)^(\\w+):\\w+=(.+)$");

    /** The compilers' lists of headers, and the rules of Make and Ninja, which name libraries and CMake's own inputs. */
    private static final Pattern RULES =
            Pattern.compile(".*\\.d|depend\\.make|build\\.make|Makefile\\.cmake|(build|rules)\\.ninja");

    /** Make escapes a character of a path with a backslash, Ninja with a dollar sign, and CMake quotes the path. */
    private static final Pattern WORD = Pattern.compile("\"([^\"\\n]*+)\"|(?:\\\\[ #]|\\$[ $:]|[^\\s\"])++");

    private static final Pattern ESCAPE = Pattern.compile("\\\\([ #])|\\$([ $:])");

    boolean areForNinja() {
        return Files.exists(directory.resolve("build.ninja"));
    }

    /**
     * Returns the files that the build has used, as far as they lie neither in this directory nor in the given ones. A
     * compiler is listed by its bare name too, since the next one of that name on the path would take its place.
     */
    Set<String> inputsOutside(Path tree, Path prefix) throws IOException {
        Set<String> words = new HashSet<>();
        Set<String> inputs = new HashSet<>();
        for (Path file : Trees.leaves(directory)) {
            String name = String.valueOf(file.getFileName());
            if (name.equals(CACHE)) {
                for (Matcher entry = CACHED_VALUE.matcher(text(file)); entry.find(); ) {
                    words.add(entry.group(2));
                    if (entry.group(1).matches("CMAKE_\\w+_COMPILER")) {
                        inputs.add(entry.group(2).replaceFirst(".*[/\\\\]", ""));
                    }
                }
            } else if (RULES.matcher(name).matches()) {
                for (Matcher word = WORD.matcher(text(file)); word.find(); ) {
                    words.add(
                            word.group(1) != null
                                    ? word.group(1)
                                    : ESCAPE.matcher(word.group()).replaceAll("$1$2"));
                }
            }
        }
        List<Path> inside = List.of(tree.toRealPath(), prefix.toRealPath(), directory.toRealPath());
        for (String word : words) {
            try {
                Path file = directory.resolve(word);
                if (Files.isRegularFile(file) && inside.stream().noneMatch(file.toRealPath()::startsWith)) {
                    inputs.add(file.toString());
                }
            } catch (InvalidPathException e) {
                // Most words are no paths.
            }
        }
        return inputs;
    }

    /** Tells whether an external project is told to install into a prefix, as in a superbuild. */
    boolean haveProjectThatInstallsInto(Path prefix) throws IOException {
        Pattern named = Pattern.compile(Pattern.quote(prefix.toString()) + "(/|/lib[^\"';\\s]*)?([\"';\\s]|$)");
        for (Path file : Trees.leaves(directory)) {
            // ExternalProject keeps a project's command, initial cache and directories side by side.
            if (file.toString().endsWith("-cfgcmd.txt")) {
                for (Path script : Trees.children(directory.resolve(file).resolveSibling(""))) {
                    if (Files.isRegularFile(script)
                            && named.matcher(text(script)).find()) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private String text(Path file) throws IOException {
        Path path = directory.resolve(file);
        return Files.isRegularFile(path) ? new String(Files.readAllBytes(path), StandardCharsets.UTF_8) : "";
    }
}
