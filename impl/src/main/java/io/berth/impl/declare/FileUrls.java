package io.berth.impl.declare;

import java.io.File;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the file on this machine that a URL reads, also inside another scheme such as {@code jar:}. */
final class FileUrls {
    private static final Pattern FILE = Pattern.compile("(?is)([a-z][a-z0-9+.:-]*:)?file:(?://[^/]*)?([^#]*).*");

    private FileUrls() {}

    /** Returns each file that it may mean: versions of the JDK disagree on whether a query is part of the name. */
    static List<Path> filesOf(String url) {
        Matcher match = FILE.matcher(url);
        if (!match.matches()) {
            return List.of();
        }
        String whole = match.group(2);
        return Stream.of(whole, match.group(1) == null ? whole : whole.replaceFirst("(?s)!/.*", ""))
                .flatMap(text -> Stream.of(text, text.replaceFirst("(?s)\\?.*", "")))
                .distinct()
                .flatMap(FileUrls::decoded)
                .toList();
    }

    private static Stream<Path> decoded(String text) {
        try {
            String path = URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
            // A File drops the slash before a drive's letter, as the JDK's handler does.
            return Stream.of(new File(path).toPath());
        } catch (IllegalArgumentException noPath) {
            // The download cannot open it either, and says why.
            return Stream.empty();
        }
    }
}
