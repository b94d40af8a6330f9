package io.berth.impl.stage;

import io.berth.impl.cache.FileTrees;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import io.berth.impl.support.Gate;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** A private copy on disk. It starts with one holder, and is deleted when the last has let go. */
public final class Staged {
    private final Path directory;
    private final Tree tree;
    private final Map<Library, String> hashes;
    private final String content;
    private final Gate holders = new Gate();

    Staged(Path directory, Tree tree, Map<Library, String> hashes, String content) {
        this.directory = directory;
        this.tree = tree;
        this.hashes = hashes;
        this.content = content;
        holders.whenDrained(() -> FileTrees.delete(directory));
    }

    public Path directory() {
        return directory;
    }

    /** Returns the file to open. */
    public Path stub() {
        return Stager.stubIn(directory);
    }

    public Tree tree() {
        return tree;
    }

    /** Returns a hash that is the same for two copies that would behave the same. */
    public String content() {
        return content;
    }

    /** Returns the hash of the candidate's own bytes. */
    public String sha256() {
        return Objects.requireNonNull(hashes.get(tree.root()));
    }

    Map<Library, String> hashes() {
        return hashes;
    }

    /** Adds a holder, who lets go by running the result. The first holder must not have let go yet. */
    public Runnable hold() {
        if (!holders.tryEnter()) {
            throw new IllegalStateException(directory + " has been released");
        }
        return holders::exit;
    }

    /** Lets go for the first holder. */
    public void release() {
        holders.close();
    }

    /** Rewrites the loader's text to name the files that the user knows. */
    public String translate(String text) {
        return text.replace(directory.resolve(Mirror.ROOT).toString(), "");
    }
}
