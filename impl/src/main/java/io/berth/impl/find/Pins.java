package io.berth.impl.find;

import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.Declared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a name that is pinned by {@code sha256} from falling back to content that nobody has approved. A declaration that
 * goes before the pinned one is no fallback, so an operator can still overrule a bundle.
 */
final class Pins {
    private Pins() {}

    /** Marks the unpinned candidates that come after a pinned declaration. */
    static List<Candidate> applied(List<Declared> declarations, List<Candidate> candidates) {
        List<String> fromThePin = declarations.stream()
                .dropWhile(each -> !isPinned(each.declaration()))
                .map(Declared::origin)
                .toList();
        // Two versions of one bundle have the same origin.
        List<Declared> before = declarations.subList(0, declarations.size() - fromThePin.size());
        return candidates.stream()
                .map(each -> fromThePin.contains(each.origin())
                                && before.stream()
                                        .noneMatch(earlier -> earlier.origin().equals(each.origin())
                                                && each.declaration().equals(earlier.declaration()))
                                && !isPinned(each.declaration())
                        ? each.behindPinOf(fromThePin.get(0))
                        : each)
                .toList();
    }

    private static boolean isPinned(@Nullable Declaration declaration) {
        return declaration != null && declaration.get(Declaration.SHA256).isPresent();
    }
}
