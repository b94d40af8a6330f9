package io.berth.impl.declare;

import io.berth.impl.os.Platform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The variables of a process, as its platform reads them. */
public record Environment(Platform platform, Map<String, String> variables) {
    /** Returns the empty string for a variable that is not set. Windows spells one {@code Path}. */
    String text(String name) {
        return variables.entrySet().stream()
                .filter(each -> platform.isSameName(each.getKey(), name))
                .map(each -> Entry.unquoted(each.getValue()))
                .findFirst()
                .orElse("");
    }

    /** Returns the entries of some variables in order, without those that are no paths. */
    public List<Path> directories(List<String> names) {
        return names.stream()
                .flatMap(name -> directories(name, problem -> {}).stream())
                .toList();
    }

    /** An empty entry is skipped: it never means the working directory. Nor does a relative one of {@code PATH}. */
    List<Path> directories(String name, Consumer<String> problems) {
        Entry entry = new Entry("the environment's " + name, "value", text(name));
        List<Path> paths = new ArrayList<>();
        for (String item : Stream.of(text(name).split(platform.listSeparator(), -1))
                .map(Entry::unquoted)
                .toList()) {
            try {
                Path path = entry.path(item);
                if (path.isAbsolute() || !(item.isEmpty() || name.equals("PATH"))) {
                    paths.add(path.toAbsolutePath().normalize());
                }
            } catch (InvalidInput e) {
                problems.accept(leftOut(e));
            }
        }
        return List.copyOf(paths);
    }

    static String leftOut(InvalidInput e) {
        return e.getMessage() + "; it is left out";
    }

    /** The values may be secrets. */
    @Override
    public String toString() {
        return "the environment on " + platform;
    }
}
