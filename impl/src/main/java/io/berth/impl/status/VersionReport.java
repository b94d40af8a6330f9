package io.berth.impl.status;

import io.berth.api.dto.VersionDTO;
import io.berth.impl.declare.Declared;
import io.berth.impl.declare.Declarer;
import io.berth.impl.declare.InvalidInput;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Plan;
import io.berth.impl.kind.Attempt;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Text;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.osgi.framework.Version;

/** What has become of each version that is declared for a name. */
final class VersionReport {
    private VersionReport() {}

    /** Takes the states of the name alone and of its ranges, since any of them may have tried a version. */
    static List<VersionDTO> of(Plan plan, List<BackendState> states) {
        return plan.declarations().stream()
                .flatMap(declared -> declared.version().map(version -> of(declared, version, states)).stream())
                .toList();
    }

    private static VersionDTO of(Declared declared, Version version, List<BackendState> states) {
        Predicate<Candidate> isItsOwn =
                candidate -> candidate.origin().equals(declared.origin()) && version.equals(candidate.version());
        VersionDTO dto = new VersionDTO();
        dto.version = version.toString();
        dto.declaration = declared.origin();
        Declarer bundle = declared.bundle();
        if (bundle != null) {
            dto.bundle = bundle.id();
            dto.bundleVersion = bundle.version().toString();
        }
        for (BackendState state : states) {
            boolean serves = state.plan().isAlias()
                    ? state.active().isPresent() && state.plan().declarations().indexOf(declared) == 0
                    : state.active()
                            .map(active -> active.origin().build().candidate())
                            .filter(isItsOwn)
                            .isPresent();
            if (serves) {
                dto.serves.add(state.key().toString());
            }
        }
        Stream<String> invalid = Stream.ofNullable(declared.problem()).map(InvalidInput::getMessage);
        dto.failure = Stream.concat(invalid, states.stream().flatMap(state -> failures(declared, isItsOwn, state)))
                .findFirst()
                .map(Text::oneLine)
                .orElse(null);
        return dto;
    }

    /** A candidate that has failed does not count if a later one of the same declaration serves, unless that is the system's
     * in place of a carried one. */
    private static Stream<String> failures(Declared declared, Predicate<Candidate> isItsOwn, BackendState state) {
        List<Candidate> own =
                state.plan().candidates().stream().filter(isItsOwn).toList();
        if (own.isEmpty()) {
            boolean missed = state.active().isEmpty()
                    && state.plan().unready() == null
                    && state.plan().candidates().isEmpty()
                    && !state.plan().isAlias()
                    && !state.plan().isOptional()
                    && !state.leftOut()
                    && state.plan().declarations().contains(declared);
            return missed ? new Reasons(state).forStatus().stream() : Stream.empty();
        }
        boolean carries = own.stream().anyMatch(Candidate::carried);
        if (own.stream()
                .filter(each -> each.carried() || !carries)
                .anyMatch(each -> state.attempts()
                        .apply(each)
                        .filter(tried -> tried.outcome() instanceof Attempt.Accepted)
                        .isPresent())) {
            return Stream.empty();
        }
        return own.stream()
                .flatMap(each -> state.attempts().apply(each).map(Attempt::failure).filter(Failure::isFault).stream()
                        .map(failure -> each.path().getFileName() + " " + failure.cause() + "; " + failure.advice()));
    }
}
