package io.berth.impl.stage;

import io.berth.impl.declare.Declaration;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import io.berth.impl.os.FileTrees;
import io.berth.impl.support.Failure.Step;
import io.berth.impl.support.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A private copy on disk. It starts with one holder, and is deleted when the last has let go. */
public final class Staged {
    private final Path directory;
    private final Layout layout;
    private final Path stub;
    private final Tree tree;
    private final Map<Library, String> hashes;
    private final String content;
    private final @Nullable String family;
    private final boolean mirrored;
    private final AtomicInteger holders = new AtomicInteger(1);

    Staged(
            Path directory,
            Layout layout,
            Path stub,
            Tree tree,
            Map<Library, String> hashes,
            String content,
            @Nullable String family) {
        this.family = family;
        this.directory = directory;
        this.layout = layout;
        this.stub = stub;
        this.tree = tree;
        this.hashes = hashes;
        this.content = content;
        mirrored = !Mirror.selfLocating(tree).isEmpty();
    }

    public Path directory() {
        return directory;
    }

    /** Returns the file to open. */
    public Path stub() {
        return stub;
    }

    /** Returns where a private library's copy lies. */
    public Path copyOf(Library library) {
        return directory.resolve(layout.directory().relativize(layout.place(library)));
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

    public void requireChecksum(Declaration declaration) throws Refusal {
        String declared = declaration.get(Declaration.SHA256).orElse(sha256());
        if (!declared.equals(sha256())) {
            throw Step.STAGE.unsuitable(
                    "has the SHA-256 " + sha256() + ", and its declaration asks for " + declared,
                    "install the declared build, or update sha256");
        }
    }

    /** Returns its kind, if a process can load only one of that. */
    public @Nullable String family() {
        return family;
    }

    /** Returns an earlier copy of this content, which is loaded and which nobody releases. */
    public Staged at(Path earlier) {
        return earlier.equals(directory)
                ? this
                : new Staged(
                        earlier, layout, earlier.resolve(directory.relativize(stub)), tree, hashes, content, family);
    }

    /** Explains a load that failed because the files are gone. */
    public Refusal lost() {
        return Step.LOAD
                .unloadable(
                        "lost its private copy, which was deleted from the cache", "try again; it is being copied anew")
                .until(() -> true);
    }

    public boolean exists() {
        return Files.exists(stub());
    }

    /** Tells whether a library may look for files around its copy after it has loaded. */
    public boolean locatesItself() {
        return mirrored;
    }

    Layout layout() {
        return layout;
    }

    Map<Library, String> hashes() {
        return hashes;
    }

    /** Adds a holder. Another must still hold it. */
    public void retain() {
        holders.incrementAndGet();
    }

    /** Adds a holder and returns true, unless the last has let go. */
    public boolean tryRetain() {
        return holders.getAndUpdate(count -> count > 0 ? count + 1 : 0) > 0;
    }

    public void release() {
        if (holders.decrementAndGet() == 0) {
            FileTrees.delete(directory);
        }
    }

    /** Rewrites the loader's text to name the files that the user knows. */
    public String translate(String text) {
        return text.replace(directory.resolve(Mirror.ROOT).toString(), "");
    }
}
