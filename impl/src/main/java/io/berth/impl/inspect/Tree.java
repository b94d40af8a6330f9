package io.berth.impl.inspect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A candidate and what it links to.
 *
 * @param libraries the candidate first, then breadth first, as the loader looks symbols up
 * @param byName every name by which one of them is known
 * @param missing who needs each library that was not found
 */
public record Tree(List<Library> libraries, Map<String, Library> byName, Map<String, Library> missing) {
    public static final Tree EMPTY = new Tree(List.of(), Map.of(), Map.of());

    private static final Set<String> SELF_LOCATING = Set.of("dladdr", "dladdr1", "dlinfo", "dlopen", "dlmopen");

    public Library root() {
        return libraries.get(0);
    }

    public List<Library> privateLibraries() {
        return libraries.stream().filter(Library::isPrivate).toList();
    }

    public List<String> namesOf(Library library) {
        return byName.entrySet().stream()
                .filter(each -> each.getValue().equals(library))
                .map(Map.Entry::getKey)
                .toList();
    }

    public @Nullable String soname() {
        return root().binary().soname();
    }

    /** Returns a symbol of some kind that the private libraries import. */
    public Optional<String> imported(Predicate<String> kind) {
        return privateLibraries().stream()
                .flatMap(library -> library.binary().imports().stream())
                .filter(kind)
                .sorted()
                .findFirst();
    }

    /** Tells whether a library can look for files relative to where it lies. */
    public static boolean locatesItself(Library library) {
        return SELF_LOCATING.stream().anyMatch(library.binary().imports()::contains);
    }

    public boolean usesOpenMp() {
        return libraries.stream().map(Library::name).anyMatch(Sharing::isOpenMp);
    }
}
