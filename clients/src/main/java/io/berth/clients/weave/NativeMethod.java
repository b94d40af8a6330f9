package io.berth.clients.weave;

import java.util.List;

/**
 * A method that is declared {@code native}.
 *
 * @param owner its class, as {@link Class#getName} gives it
 */
public record NativeMethod(String owner, String name, String descriptor) {
    /** Returns the names by which the JVM would look for its function, in order. */
    public List<String> symbols() {
        String plain = "Java_" + mangled(owner) + "_" + mangled(name);
        return List.of(plain, plain + "__" + mangled(descriptor.substring(1, descriptor.indexOf(')'))));
    }

    private static String mangled(String text) {
        StringBuilder symbol = new StringBuilder();
        text.chars()
                .forEach(c -> symbol.append(
                        switch (c) {
                            case '.', '/' -> "_";
                            case '_' -> "_1";
                            case ';' -> "_2";
                            case '[' -> "_3";
                            default ->
                                c < 128 && Character.isLetterOrDigit(c) ? Character.toString(c) : "_0%04x".formatted(c);
                        }));
        return symbol.toString();
    }

    @Override
    public String toString() {
        return owner + "." + name;
    }
}
