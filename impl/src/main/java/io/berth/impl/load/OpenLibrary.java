package io.berth.impl.load;

import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Mappings;
import io.berth.impl.stage.Staged;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A private copy that a loader has opened. It is known by its addresses from then on, since the cache may be moved.
 *
 * @param own where its copies are mapped
 * @param code where a function of this backend may lie; null if the backend is itself a part of the C runtime
 */
public record OpenLibrary(
        Space space, long handle, Mappings own, @Nullable Mappings code) {
    /** A process that libraries are loaded into. */
    public interface Space {
        long open(String stub) throws Libc.LoaderError;

        long symbol(long handle, String name);

        /** Calls a function without arguments. */
        void call(long function);

        /** Returns those of a copy that is open and of its common libraries, and perhaps others. */
        Mappings mappings(Staged opened);
    }

    public static OpenLibrary of(Staged staged, Space space) throws Libc.LoaderError {
        long handle = space.open(staged.stub().toString());
        List<String> common = staged.tree().libraries().stream()
                .filter(library -> library.sharing() == Sharing.COMMON)
                .map(library -> library.real().toString())
                .toList();
        Mappings all = space.mappings(staged);
        Mappings code = all.where(region ->
                region.executable() && (region.isUnder(staged.directory()) || common.contains(region.file())));
        return new OpenLibrary(
                space,
                handle,
                all.under(staged.directory()),
                staged.tree().root().isPrivate() ? code : null);
    }

    /** Returns zero if there is none. A variable is none, and nor is the C library's function of the same name. */
    public long function(String symbol) {
        long address = space.symbol(handle, symbol);
        return code == null || code.at(address).isPresent() ? address : 0;
    }

    public Linkage link(Contract contract, GenerationContext realm) {
        return Linkage.toAddresses(
                contract,
                contract.methods().stream()
                        .mapToLong(method -> function(method.symbol()))
                        .toArray(),
                realm);
    }

    public void call(@Nullable String function) {
        if (function != null) {
            space.call(space.symbol(handle, function));
        }
    }
}
