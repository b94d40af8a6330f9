package io.berth.impl.differential;

import io.berth.api.Lease;
import io.berth.api.bind.NullAllowed;
import io.berth.api.bind.Pointer;
import io.berth.api.bind.SizeT;
import java.util.List;

/** An allocator that replaces the C runtime's, and keeps its state in static thread-local storage. */
final class Jemalloc implements Questions {
    interface C {
        int mallctl(
                String name,
                Pointer[] value,
                long[] size,
                @NullAllowed Pointer replacement,
                @SizeT long replacementSize);

        Pointer malloc(@SizeT long size);

        @SizeT
        long malloc_usable_size(Pointer memory);

        @SizeT
        long nallocx(@SizeT long size, int flags);

        void free(Pointer memory);
    }

    @Override
    public List<?> ask(Lease lease) {
        C c = lease.bind(C.class);
        Pointer[] version = new Pointer[1];
        c.mallctl("version", version, new long[] {Pointer.BYTES}, null, 0);
        Pointer memory = c.malloc(1025);
        List<?> answers =
                List.of(version[0].withLength(64).getString(0), c.malloc_usable_size(memory), c.nallocx(5000, 0));
        c.free(memory);
        return answers;
    }
}
