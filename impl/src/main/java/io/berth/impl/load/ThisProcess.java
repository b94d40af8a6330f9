package io.berth.impl.load;

import io.berth.impl.inspect.ElfFile;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Sharing;
import io.berth.impl.os.Libc;
import io.berth.impl.os.Loader;
import io.berth.impl.os.Mappings;
import io.berth.impl.os.Platform;
import io.berth.impl.stage.Staged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;

/** The container's own loader. */
final class ThisProcess implements OpenLibrary.Space {
    /** What must follow the loading of a copy, before any of its functions is called. */
    interface AfterOpen {
        void run() throws Libc.LoaderError;
    }

    private final AfterOpen afterOpen;

    ThisProcess(AfterOpen afterOpen) {
        this.afterOpen = afterOpen;
    }

    @Override
    public long open(String stub) throws Libc.LoaderError {
        long handle = Loader.current().open(stub);
        afterOpen.run();
        return handle;
    }

    @Override
    public long symbol(long handle, String name) {
        return Loader.current().symbol(handle, name);
    }

    @Override
    public void call(long function) {
        Libc.call(function);
    }

    /**
     * The kernel's table grows with every backend, so a copy's regions come from its own segments where that will do. It
     * will not for a common library, of which the process may have another build than the one that was read.
     */
    @Override
    public Mappings mappings(Staged opened) {
        if (Platform.current() != Platform.LINUX) {
            return Mappings.read();
        }
        List<Mappings.Region> regions = new ArrayList<>();
        for (Library library : opened.tree().libraries()) {
            if (library.sharing() == Sharing.COMMON
                    || (library.isPrivate() && !addRegions(opened.copyOf(library), library.elf(), regions))) {
                return Mappings.read();
            }
        }
        regions.sort(Comparator.comparingLong(Mappings.Region::start));
        return new Mappings(regions);
    }

    /** Tells whether any of a closed copy is left. Linux's loader knows it by its path, even if the file has gone. */
    static boolean stillMaps(Staged closed, Mappings own) {
        return Platform.current() == Platform.LINUX
                ? closed.tree().privateLibraries().stream()
                        .anyMatch(library ->
                                Loader.current().isLoaded(closed.copyOf(library).toString()))
                : Mappings.read().hasAnyOf(own);
    }

    private static boolean addRegions(Path copy, ElfFile elf, List<Mappings.Region> regions) {
        OptionalLong base = Libc.base(copy.toString());
        if (base.isEmpty()) {
            return false;
        }
        long inode;
        try {
            inode = (Long) Files.getAttribute(copy, "unix:ino");
        } catch (IOException e) {
            return false;
        }
        for (ElfFile.Segment segment : elf.segments()) {
            long start = base.getAsLong() + segment.address();
            regions.add(new Mappings.Region(
                    start, start + segment.size(), segment.offset(), inode, segment.executable(), copy.toString()));
        }
        return true;
    }
}
