package io.berth.impl.status;

import io.berth.impl.find.Directories;
import io.berth.impl.find.Plan;
import io.berth.impl.os.LibraryName;
import io.berth.impl.os.Locales;
import io.berth.impl.support.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Explains why a search has found no library, where the user can see a file. */
final class NearMisses {
    private NearMisses() {}

    static List<String> of(Plan plan, Directories directories) {
        List<String> notes = new ArrayList<>();
        for (String wanted : plan.wanted()) {
            Locales.adviceFor(wanted).ifPresent(notes::add);
            String name = wanted.substring(wanted.lastIndexOf('/') + 1);
            String base = LibraryName.parse(name).map(LibraryName::base).orElse(name);
            for (Path directory : plan.searched()) {
                for (String file : directories.files(directory, "lib" + base, ("lib" + base + ".a")::equals)) {
                    notes.add(directory.resolve(file)
                            + " is a static library: install the shared build, or link one with -shared");
                }
                for (String file : directories.files(directory, name, name::equals)) {
                    Path path = directory.resolve(file);
                    if (wanted.contains("/") && Files.isDirectory(path)) {
                        notes.add(path + " is a directory: name the library in it");
                    } else if (name.contains(".") && Files.isRegularFile(path)) {
                        notes.add(path + " is not named like a shared library: if it is one, give its path");
                    }
                }
            }
        }
        return notes.stream().map(Text::oneLine).toList();
    }
}
