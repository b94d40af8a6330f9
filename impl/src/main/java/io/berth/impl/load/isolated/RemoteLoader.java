package io.berth.impl.load.isolated;

import io.berth.impl.call.link.CallPlan;
import io.berth.impl.load.OpenLibrary;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Mappings;
import io.berth.impl.stage.Staged;
import java.util.function.LongUnaryOperator;

/** A host's dynamic loader. */
record RemoteLoader(HostProcess process, RemoteMemory memory) implements OpenLibrary.Space {
    @Override
    public long open(String stub) throws Libc.LoaderError {
        long handle = withText(stub, path -> Service.OPEN.call(process, path));
        if (handle == 0) {
            throw new Libc.LoaderError(memory.readText(Service.LOADER_ERROR.call(process), Libc.MAX_ERROR_BYTES));
        }
        return handle;
    }

    @Override
    public long symbol(long handle, String name) {
        return name.indexOf('\0') >= 0 ? 0 : withText(name, text -> Service.SYMBOL.call(process, handle, text));
    }

    @Override
    public void call(long function) {
        process.call(function, new long[CallPlan.REGISTERS]);
    }

    @Override
    public Mappings mappings(Staged opened) {
        Mappings all = Mappings.ofProcess(process.id());
        if (all.under(opened.directory()).regions().stream().anyMatch(Mappings.Region::executable)) {
            return all;
        }
        // An emulator, as in a container for another processor, only reads its guest's code. Any of it may then be a
        // function.
        return new Mappings(all.regions().stream()
                .map(each ->
                        new Mappings.Region(each.start(), each.end(), each.offset(), each.inode(), true, each.file()))
                .toList());
    }

    private long withText(String text, LongUnaryOperator use) {
        byte[] bytes = Libc.terminated(text);
        long address = memory.allocateOrThrow(bytes.length);
        try {
            memory.view(address, bytes.length).put(bytes);
            return use.applyAsLong(address);
        } finally {
            memory.free(address);
        }
    }
}
