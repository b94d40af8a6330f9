package io.berth.impl.find;

import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Declared;
import io.berth.impl.declare.Isolation;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What should serve a name: the first of the candidates that works. */
public record Plan(List<Declared> declarations, List<Candidate> candidates, List<String> wanted, List<Path> searched) {
    public static final Plan NOTHING = new Plan(List.of(), List.of(), List.of(), List.of());

    /** Returns the backends that the name stands for, if its first declaration makes it an alias. */
    public List<String> alias() {
        return valid(declarations).findFirst().map(Declaration::backends).orElse(List.of());
    }

    /** One declaration isolates all candidates, so that an operator can isolate what a bundle carries. */
    public @Nullable Isolation isolation() {
        return valid(declarations)
                .map(Declaration::isolation)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static Stream<Declaration> valid(List<Declared> declarations) {
        return declarations.stream().flatMap(each -> Stream.ofNullable(each.declaration()));
    }

    public boolean isOptional() {
        List<Declared> explicit =
                declarations.stream().filter(each -> each.dropIn() == null).toList();
        return !explicit.isEmpty()
                && explicit.stream()
                        .allMatch(each ->
                                each.declaration() != null && each.declaration().optional());
    }
}
