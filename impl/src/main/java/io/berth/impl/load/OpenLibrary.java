package io.berth.impl.load;

import io.berth.impl.inspect.Sharing;
import io.berth.impl.process.Libc;
import io.berth.impl.process.Loader;
import io.berth.impl.process.Mappings;
import io.berth.impl.stage.Staged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A private copy that the loader has opened. It is known by its addresses from then on, since the cache may be moved.
 *
 * @param own where its copies are mapped
 * @param code where a function of this backend may lie; null if the backend is itself a part of the C runtime
 */
record OpenLibrary(long handle, Mappings own, @Nullable Mappings code) {
    static OpenLibrary of(Staged staged) throws Libc.LoaderError {
        long handle = Loader.current().open(staged.stub().toString());
        List<String> common = staged.tree().libraries().stream()
                .filter(library -> library.sharing() == Sharing.COMMON)
                .map(library -> library.real().toString())
                .toList();
        Mappings all = Mappings.read();
        Mappings code = all.where(region ->
                region.executable() && (region.isUnder(staged.directory()) || common.contains(region.file())));
        return new OpenLibrary(
                handle, all.under(staged.directory()), staged.tree().root().isPrivate() ? code : null);
    }

    /** Returns zero if there is none. A variable is none, and nor is the C library's function of the same name. */
    long function(String symbol) {
        long address = Loader.current().symbol(handle, symbol);
        return code == null || code.at(address).isPresent() ? address : 0;
    }

    void call(@Nullable String function) {
        if (function != null) {
            Libc.call(Loader.current().symbol(handle, function));
        }
    }
}
