package io.berth.impl.find;

import java.nio.file.Path;
import java.util.List;

/** What should serve a name: the first of the candidates that works. */
public record Plan(List<Declared> declarations, List<Candidate> candidates, List<String> wanted, List<Path> searched) {
    public static final Plan NOTHING = new Plan(List.of(), List.of(), List.of(), List.of());

    public boolean isOptional() {
        List<Declared> explicit =
                declarations.stream().filter(each -> each.dropIn() == null).toList();
        return !explicit.isEmpty()
                && explicit.stream()
                        .allMatch(each ->
                                each.declaration() != null && each.declaration().optional());
    }
}
