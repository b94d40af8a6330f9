package io.berth.impl.reconcile;

import io.berth.impl.declare.Declared;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Plan;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Refusal;
import io.berth.impl.support.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Says in one line what keeps a name from its first choice. */
final class Reasons {
    private static final int MAX_NAMED = 3;

    record Line(String text, boolean warning) {}

    /** A candidate that would serve but for its failure. */
    record Obstacle(Candidate candidate, Failure failure) {
        String cause() {
            return candidate.path() + " " + failure.cause();
        }
    }

    private Reasons() {}

    /** Waiting for an operator, a device, or a file to come back, is no fault. */
    static boolean isFault(Failure failure) {
        return failure.kind() == Failure.Kind.UNLOADABLE || failure.kind() == Failure.Kind.UNSUITABLE;
    }

    static List<Obstacle> obstacles(Slot slot) {
        List<Obstacle> obstacles = new ArrayList<>();
        Candidate serving = slot.serving();
        for (Candidate candidate : slot.plan().candidates()) {
            Optional.ofNullable(slot.attempts().of(candidate))
                    .map(Attempt::failure)
                    .ifPresent(failure -> obstacles.add(new Obstacle(candidate, failure)));
            if (serving != null && serving.path().equals(candidate.path())) {
                break;
            }
        }
        return obstacles;
    }

    static Optional<String> invalidDeclaration(Plan plan) {
        return plan.declarations().stream()
                .map(Declared::problem)
                .filter(Objects::nonNull)
                .findFirst();
    }

    static @Nullable String forStatus(Slot slot) {
        if (slot.isLeftOut()) {
            return "the setting 'only' leaves it out";
        }
        if (!slot.plan().alias().isEmpty()) {
            return invalidDeclaration(slot.plan()).map(Text::oneLine).orElseGet(slot.aliasing()::reason);
        }
        Served active = slot.succession().active();
        Refusal crash = active == null ? null : active.crash();
        if (crash != null) {
            return "its process " + crash.getMessage() + ", and is being restarted";
        }
        List<Obstacle> obstacles = obstacles(slot);
        if (!obstacles.isEmpty()) {
            return Text.oneLine(
                    obstacles.stream().limit(MAX_NAMED).map(Obstacle::cause).collect(Collectors.joining("; ")));
        }
        Refusal instability = active == null ? null : slot.crashes().instabilityOf(active);
        if (instability != null) {
            return Text.oneLine("it " + instability.getMessage() + "; there is nothing to fall back on");
        }
        Optional<String> invalid = invalidDeclaration(slot.plan());
        if (invalid.isPresent() || active != null) {
            return invalid.map(Text::oneLine).orElse(null);
        }
        return slot.plan().candidates().isEmpty()
                ? notFound(slot.plan())
                : "its library is still changing or being tried";
    }

    /** Invalid declarations are left out: the reconciler logs those. */
    static @Nullable Line forLog(Slot slot) {
        Plan plan = slot.plan();
        if (slot.aliasing().hasRefused() && !plan.alias().isEmpty()) {
            return new Line(slot.name() + ": " + slot.aliasing().reason(), true);
        }
        Served active = slot.succession().active();
        List<Obstacle> obstacles = obstacles(slot).stream()
                .filter(each -> each.candidate().blockedBy() == null)
                .toList();
        if (obstacles.isEmpty()) {
            boolean absent = active == null
                    && plan.candidates().isEmpty()
                    && !plan.wanted().isEmpty()
                    && !plan.isOptional();
            return absent ? new Line(slot.name() + ": " + notFound(plan), true) : null;
        }
        String outcome = active == null
                ? "serving nothing"
                : "serving " + (isEarlierCopy(slot, obstacles) ? "the earlier copy of " : "")
                        + active.build().library() + " as generation "
                        + active.generation().number();
        String causes = obstacles.stream()
                .limit(MAX_NAMED)
                .map(each -> each.cause() + " (" + each.failure().advice() + ")")
                .collect(Collectors.joining("; "));
        boolean warning = obstacles.stream().anyMatch(each -> isFault(each.failure()));
        return new Line(
                slot.name() + ": " + causes + "; " + (warning && active != null ? "falling back, " : "") + outcome,
                warning);
    }

    private static boolean isEarlierCopy(Slot slot, List<Obstacle> obstacles) {
        Candidate serving = slot.serving();
        return serving != null
                && obstacles.stream().anyMatch(each -> each.candidate().path().equals(serving.path()));
    }

    private static String notFound(Plan plan) {
        return Text.oneLine("not found: no library " + String.join(" or ", plan.wanted()) + " is in any of the "
                + plan.searched().size() + " directories searched");
    }
}
