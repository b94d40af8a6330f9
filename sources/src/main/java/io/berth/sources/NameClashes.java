package io.berth.sources;

import io.berth.api.source.Installation;
import io.berth.api.source.Source;
import io.berth.sources.support.Problem;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells a project's next version from another project whose archive is called {@code main.tar.gz} too. */
final class NameClashes {
    /** A library's or a declaration's name, without its version. */
    private static final Pattern STEM =
            Pattern.compile("(?i)(?:lib)?(?:berth_)?(.+?)(?:[-.]\\d[\\d.]*)?\\.(?:so(?:\\..*)?|dylib|dll|properties)");

    private NameClashes() {}

    /** Refuses to let a source replace an installation with which it shares only a derived name. */
    static void requireRelated(Installation old, Source source, Path tree) throws IOException {
        if (!old.name().equals(source.name())
                || source.isNamed()
                || old.source().equals(source.toString())) {
            return;
        }
        if (Collections.disjoint(stems(old.files().stream().map(Path::of)), stems(Trees.leaves(tree).stream()))) {
            throw new Problem(
                    "'" + old.name() + "' is installed from " + old.source() + ", which has other libraries",
                    "add #name=OTHER to keep both, or #name=" + old.name() + " to replace it");
        }
    }

    private static Set<String> stems(Stream<Path> files) {
        return files.map(file -> STEM.matcher(String.valueOf(file.getFileName())))
                .filter(Matcher::matches)
                .map(matcher -> matcher.group(1))
                .collect(Collectors.toSet());
    }
}
