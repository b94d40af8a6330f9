package io.berth.impl.load;

import io.berth.impl.call.bind.Contract;
import io.berth.impl.call.bind.GenerationContext;
import io.berth.impl.call.bind.Linkage;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Mappings;
import io.berth.impl.stage.Staged;
import io.berth.impl.support.Refusal;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A private copy that a loader has opened. It is known by its addresses from then on, since the cache may be moved.
 *
 * @param own where its copies are mapped
 * @param code where a function of this backend may lie; null if the backend is itself a part of the C runtime
 * @param shared the mappings that other generations may use too, by the addresses of their functions
 */
public record OpenLibrary(
        Space space, long handle, Mappings own, @Nullable Mappings code, Map<MappingUsers, LongPredicate> shared) {
    private static final Runnable NOTHING = () -> {};

    /** A process that libraries are loaded into. */
    public interface Space {
        long open(String stub) throws Libc.LoaderError;

        long symbol(long handle, String name);

        /** Calls a function without arguments. */
        void call(long function);

        /** Returns those of a copy that is open and of its common libraries, and perhaps others. */
        Mappings mappings(Staged opened);
    }

    /** Opens a copy, or the earlier one that the process has for good, and runs its {@code init}. */
    public static OpenLibrary of(Copy copy, Space space, Optional<String> init) throws Libc.LoaderError, Refusal {
        Staged staged = copy.claim();
        long handle = space.open(staged.stub().toString());
        List<String> common = staged.tree().libraries().stream()
                .filter(library -> library.sharing() == Sharing.COMMON)
                .map(library -> library.real().toString())
                .toList();
        Mappings all = space.mappings(staged);
        Mappings own = all.under(staged.directory());
        Mappings code = all.where(region ->
                region.executable() && (region.isUnder(staged.directory()) || common.contains(region.file())));
        Library root = staged.tree().root();

        Map<MappingUsers, LongPredicate> shared = new IdentityHashMap<>();
        for (String file : common) {
            shared.put(
                    copy.usersOf(file),
                    address -> code.at(address)
                            .filter(region -> region.file().equals(file))
                            .isPresent());
        }
        if (copy.loadsOnce()) {
            shared.put(
                    copy.usersOf(staged.directory().toString()),
                    address -> own.at(address).isPresent());
        }
        if (root.sharing() == Sharing.RUNTIME) {
            shared.put(
                    copy.usersOf(root.real().toString()),
                    address -> code.at(address).isEmpty());
        }
        OpenLibrary library = new OpenLibrary(space, handle, own, root.isPrivate() ? code : null, shared);
        library.runOnce(
                init, (users, call) -> users.join(call.isPresent() ? init.orElseThrow() : "", call.orElse(NOTHING)));
        return library;
    }

    /** Runs {@code fini}, unless it lies in a mapping that another generation still uses. */
    public void finish(Optional<String> fini) {
        runOnce(fini, (users, call) -> users.leave(call.orElse(NOTHING)));
    }

    /** Tells each shared mapping's users, and leaves the call to those of the mapping that has the function, if one has. */
    private void runOnce(Optional<String> function, BiConsumer<MappingUsers, Optional<Runnable>> tell) {
        long address = function.map(name -> space.symbol(handle, name)).orElse(0L);
        Optional<Runnable> call = function.map(name -> () -> space.call(address));
        if (shared.values().stream().noneMatch(has -> has.test(address))) {
            call.ifPresent(Runnable::run);
        }
        shared.forEach((users, has) -> tell.accept(users, call.filter(unused -> has.test(address))));
    }

    /** Returns zero if there is none. A variable is none, and nor is the C library's function of the same name. */
    public long function(String symbol) {
        long address = space.symbol(handle, symbol);
        return code == null || code.at(address).isPresent() ? address : 0;
    }

    public Linkage link(Contract contract, GenerationContext context) {
        return Linkage.toAddresses(
                contract,
                contract.methods().stream()
                        .mapToLong(method -> function(method.symbol()))
                        .toArray(),
                context);
    }
}
