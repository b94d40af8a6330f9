package io.berth.impl.load;

import io.berth.api.adapter.LibraryFile;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Malformed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A candidate's own file. If it cannot be read any more it has changed, and will be looked at anew. */
public record InspectedFile(@Override Path path, Library library) implements LibraryFile {
    /** Reads any file. Returns nothing unless it is a library of this platform. */
    public static Optional<LibraryFile> read(Path file) {
        return Library.readAlone(file).map(library -> new InspectedFile(file, library));
    }

    @Override
    public Optional<String> soname() {
        return Optional.ofNullable(library.binary().soname());
    }

    @Override
    public boolean exports(String symbol) {
        try {
            return !library.exported(List.of(symbol)).isEmpty();
        } catch (IOException | Malformed changed) {
            return false;
        }
    }

    @Override
    public Set<String> functions() {
        try {
            return library.functions();
        } catch (IOException | Malformed changed) {
            return Set.of();
        }
    }

    @Override
    public Set<String> imports() {
        return Collections.unmodifiableSet(library.binary().imports());
    }

    @Override
    public List<String> needed() {
        return List.copyOf(library.binary().needed());
    }
}
