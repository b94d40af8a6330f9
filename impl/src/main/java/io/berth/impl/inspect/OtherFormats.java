package io.berth.impl.inspect;

import io.berth.impl.os.Platform;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Recognises the files that people mistake for a shared library. */
final class OtherFormats {
    static final int HEAD_BYTES = 4096;
    static final String OUR_MACHINE = System.getProperty("os.arch").replaceFirst("amd64|x86_64", "x86-64");

    private static final Pattern SCRIPT = Pattern.compile("\\b(?:INPUT|GROUP)\\s*\\(");
    private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/", Pattern.DOTALL);
    private static final Pattern SCRIPT_LIBRARY =
            Pattern.compile("(?<![^\\s(),\"])(?:-l[^\\s(),\"]+|[^\\s(),\"]+\\.so[\\d.]*)(?![^\\s(),\"])");

    private OtherFormats() {}

    static Malformed describe(byte[] head, Platform platform) {
        String start = new String(head, StandardCharsets.ISO_8859_1);
        String ours = "install the build for " + platform + " on " + OUR_MACHINE;
        if (start.isEmpty()) {
            return new Malformed("is empty", Malformed.COPY_AGAIN);
        } else if ("\177ELF".startsWith(start)) {
            return new Malformed("is cut short: it ends inside its header", Malformed.COPY_AGAIN);
        } else if (start.startsWith("version https://git-lfs")) {
            return new Malformed(
                    "is a Git LFS pointer, not the library",
                    "run 'git lfs pull' where it came from, and copy it again");
        } else if (start.startsWith("\177ELF")) {
            return new Malformed("is a Linux library", ours);
        } else if (start.startsWith("MZ")) {
            return new Malformed("is a Windows DLL or executable", ours);
        } else if (start.startsWith("\317\372\355\376") || start.startsWith("\312\376\272\276")) {
            return new Malformed("is a macOS library", ours);
        } else if (start.startsWith("!<arch>")) {
            return new Malformed("is a static library", "install the shared build, or link one with -shared");
        } else if (start.startsWith("PK") || start.startsWith("\037\213") || start.startsWith("\3757zXZ")) {
            return new Malformed("is a compressed archive", "unpack it, and install the library inside");
        } else if (start.chars().allMatch(c -> c == 0)) {
            return new Malformed(
                    "is incomplete: it starts with zeros where its header should be", Malformed.COPY_AGAIN);
        } else if (isLinkerScript(start)) {
            return new Malformed(
                    "is a linker script that names no shared library that is there",
                    "install or declare the library itself, such as libx.so.1");
        }
        String what = start.indexOf('\0') < 0
                ? "is text, not a library"
                : platform == Platform.LINUX ? "is not an ELF library" : "is not a DLL";
        return new Malformed(what, "replace it with a shared library");
    }

    /** Returns the shared libraries that a linker script names. Any other file names none. */
    static List<String> scriptTargets(byte[] head) {
        String text = new String(head, StandardCharsets.UTF_8);
        if (!isLinkerScript(text)) {
            return List.of();
        }
        return SCRIPT_LIBRARY
                .matcher(COMMENT.matcher(text).replaceAll(" "))
                .results()
                .map(MatchResult::group)
                .map(name -> name.startsWith("-l") ? "lib" + name.substring(2) + ".so" : name)
                .toList();
    }

    private static boolean isLinkerScript(String text) {
        return text.indexOf('\0') < 0 && SCRIPT.matcher(text).find();
    }
}
