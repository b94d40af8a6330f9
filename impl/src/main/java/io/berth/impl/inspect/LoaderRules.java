package io.berth.impl.inspect;

import io.berth.impl.find.Machine;
import io.berth.impl.support.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How one platform's loader reads libraries and finds their dependencies. */
interface LoaderRules {
    Machine machine();

    Binary read(Path real) throws IOException, Malformed;

    /** Tells whether a search passes over a file, because it is for another machine. */
    boolean isForeign(Path file);

    /** Returns the libraries that a file stands for, if it is a linker script. */
    List<String> scriptTargets(Path file) throws IOException, Malformed;

    /** Returns the name by which other libraries would ask for a file that gives itself none. */
    String nameOf(Path file);

    /** Returns the files that a needed name means without a search. */
    Stream<Path> spelledOut(String name, Library needer);

    /** Returns the directories in which a dependency is looked for, in order, each with where it comes from. */
    Map<Path, String> places(String name, Library needer, boolean common);

    /** Tells whether a file came with the operating system. */
    boolean isSystems(Path real);

    Sharing sharing(String name, Path real, List<String> declaredShared);

    /** Checks that a library's dependencies have what it takes from them. */
    void requireSatisfied(Library needer, Tree tree) throws Refusal;
}
