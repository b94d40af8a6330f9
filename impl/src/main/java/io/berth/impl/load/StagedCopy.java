package io.berth.impl.load;

import io.berth.api.adapter.LibraryFile;
import io.berth.api.client.PrivateCopy;
import io.berth.impl.inspect.Library;
import io.berth.impl.stage.Staged;
import java.nio.file.Path;
import java.util.Optional;

/** A private copy as the API shows it. */
public record StagedCopy(Staged staged, @Override Optional<String> init) implements PrivateCopy {
    /** The original may have been overwritten by now. */
    @Override
    public LibraryFile file() {
        Library root = staged.tree().root();
        Path bytes = root.isPrivate() ? staged.copyOf(root) : root.real();
        return new InspectedFile(
                root.path(), new Library(root.name(), root.path(), bytes, root.binary(), root.sharing(), null));
    }

    @Override
    public Path path() {
        return staged.stub();
    }

    @Override
    public String content() {
        return staged.content();
    }
}
