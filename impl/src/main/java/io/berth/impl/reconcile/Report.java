package io.berth.impl.reconcile;

import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import io.berth.api.dto.DependencyDTO;
import io.berth.api.dto.FailureDTO;
import io.berth.api.dto.GenerationDTO;
import io.berth.impl.declare.Declaration;
import io.berth.impl.declare.DropInPattern;
import io.berth.impl.declare.NearNames;
import io.berth.impl.declare.Settings;
import io.berth.impl.find.Candidate;
import io.berth.impl.find.Directories;
import io.berth.impl.find.LibraryName;
import io.berth.impl.find.Plan;
import io.berth.impl.inspect.Library;
import io.berth.impl.inspect.Tree;
import io.berth.impl.load.NativeCode;
import io.berth.impl.load.isolated.HostProcess;
import io.berth.impl.os.Mappings;
import io.berth.impl.support.Failure;
import io.berth.impl.support.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at the runtime, as DTOs. */
final class Report {
    private final Settings settings;
    private final Directories directories = new Directories();
    private final Map<List<Path>, Map<String, Path>> librariesBySearch = new HashMap<>();
    private final Mappings mappings = Mappings.read();

    Report(Settings settings) {
        this.settings = settings;
    }

    BackendDTO of(Slot slot) {
        Plan plan = slot.plan();
        Served active = slot.succession().active();
        boolean faults = Reasons.obstacles(slot).stream().anyMatch(each -> Reasons.isFault(each.failure()));
        BackendDTO dto = new BackendDTO();
        dto.name = slot.name();
        if (active != null) {
            dto.state = BackendDTO.State.ACTIVE;
            dto.library = active.build().library().toString();
            dto.generation = active.generation().number();
            dto.fallback = faults || (active.target() != null && slot.aliasing().hasRefused());
            dto.target = active.target() == null ? null : active.target().name();
        } else if (faults || Reasons.invalidDeclaration(plan).isPresent()) {
            dto.state = BackendDTO.State.FAILED;
        }
        dto.reason = Reasons.forStatus(slot);
        dto.optional = plan.isOptional();
        plan.declarations().forEach(each -> dto.declarations.add(each.origin()));
        dto.wanted.addAll(plan.wanted());
        plan.searched().forEach(directory -> dto.searched.add(directory.toString()));
        Candidate serving = slot.serving();
        boolean outranked = false;
        for (Candidate candidate : plan.candidates()) {
            dto.candidates.add(candidate(candidate, slot.attempts().of(candidate), outranked));
            outranked |= serving != null && serving.path().equals(candidate.path());
        }
        if (plan.candidates().isEmpty() && !plan.wanted().isEmpty()) {
            suggestLibraries(plan, dto.suggestions);
        }
        slot.succession().history().forEach(served -> dto.generations.add(generation(served)));
        dto.swaps = slot.succession().swaps();
        dto.failures = slot.attempts().failures();
        dto.crashes = slot.crashes().total();
        dto.retiredStillMapped = (int) slot.succession().keptMapped().stream()
                .filter(mappings::hasAnyOf)
                .count();
        return dto;
    }

    BackendDTO ofUndeclared(String name, Collection<String> declared, List<Path> ofSources) {
        BackendDTO dto = new BackendDTO();
        dto.name = name;
        dto.reason = "not found: nothing declares this name";
        Optional<String> illegal = Declaration.flawOfName(name);
        if (illegal.isPresent()) {
            dto.suggestions.add(Text.oneLine(illegal.get()));
            return dto;
        }
        String bare = name.replaceFirst("^(lib)?(berth_)?", "");
        if (declared.contains(bare)) {
            dto.suggestions.add("did you mean " + bare + "?");
            return dto;
        }
        settings.prefixes()
                .forEach(prefix ->
                        dto.searched.add(prefix.resolve(DropInPattern.DIRECTORY).toString()));
        String fileName = settings.environment().platform().fileName(name);
        for (String directory : dto.searched) {
            directories.names(Path.of(directory)).stream()
                    .filter(file -> LibraryName.parse(file)
                            .filter(parsed ->
                                    parsed.base().replaceFirst("^berth_", "").equals(name))
                            .isPresent())
                    .map(file -> Path.of(directory, file))
                    .forEach(file -> dto.suggestions.add(
                            danglingLink(file).orElse(file + " is no drop-in: add a link to it named " + fileName)));
        }
        dto.suggestions.addAll(directories.problems());
        NearNames.of(name, declared).forEach(near -> dto.suggestions.add("did you mean " + near + "?"));
        dto.searched.stream()
                .filter(directory -> ofSources.stream().noneMatch(Path.of(directory)::startsWith))
                .findFirst()
                .ifPresent(directory -> dto.suggestions.add("put the library at " + Path.of(directory, fileName)
                        + ", or declare it in " + Path.of(directory, name + ".properties")));
        return dto;
    }

    /** Returns the first file of each base name. */
    private Map<String, Path> librariesIn(List<Path> searched) {
        Map<String, Path> present = new LinkedHashMap<>();
        for (Path directory : searched) {
            for (String file : directories.names(directory)) {
                LibraryName.parse(file).ifPresent(name -> present.putIfAbsent(name.base(), directory.resolve(file)));
            }
        }
        return present;
    }

    private void suggestLibraries(Plan plan, List<String> suggestions) {
        Map<String, Path> present = librariesBySearch.computeIfAbsent(plan.searched(), this::librariesIn);
        for (String wanted : plan.wanted()) {
            String file = wanted.substring(wanted.lastIndexOf('/') + 1);
            String base = LibraryName.parse(file).map(LibraryName::base).orElse(file);
            NearNames.of(base, present.keySet()).stream()
                    .map(present::get)
                    .filter(Objects::nonNull)
                    .forEach(near -> suggestions.add(danglingLink(near).orElse("did you mean " + near + "?")));
        }
        suggestions.add("install " + Text.join(plan.wanted()) + " in one of these directories, or add its prefix to "
                + Text.join(variablesOf(plan)) + (variablesOf(plan).isEmpty() ? "" : ", ")
                + "'prefixes' or BERTH_PATH");
        if (plan.declarations().stream()
                .flatMap(each -> Stream.ofNullable(each.declaration()))
                .anyMatch(each -> each.url() != null)) {
            suggestions.add("its default download is fetched with --source url://, or url:// in 'sources'");
        }
    }

    private static List<String> variablesOf(Plan plan) {
        return plan.declarations().stream()
                .flatMap(each -> Stream.ofNullable(each.declaration()))
                .flatMap(each -> each.variables().stream())
                .distinct()
                .toList();
    }

    private static CandidateDTO candidate(Candidate candidate, @Nullable Attempt attempt, boolean outranked) {
        CandidateDTO dto = new CandidateDTO();
        dto.path = candidate.path().toString();
        dto.declaration = candidate.origin();
        Failure failure = attempt == null || outranked ? null : attempt.failure();
        if (failure != null) {
            dto.verdict = CandidateDTO.Verdict.valueOf(failure.kind().name());
            dto.failure = new FailureDTO();
            dto.failure.step = failure.step().name().toLowerCase(Locale.ROOT);
            dto.failure.cause = Text.oneLine(failure.cause());
            dto.failure.output = failure.output();
            dto.failure.advice = Text.oneLine(failure.advice());
        } else if (outranked) {
            dto.verdict = CandidateDTO.Verdict.OUTRANKED;
        } else if (attempt != null && attempt.outcome() instanceof Attempt.Accepted) {
            dto.verdict = CandidateDTO.Verdict.SERVING;
        }
        if (attempt != null && !outranked && !attempt.tree().libraries().isEmpty()) {
            dto.dependencies = dependencies(attempt.tree(), attempt.tree().root());
        }
        return dto;
    }

    private static List<DependencyDTO> dependencies(Tree tree, Library needer) {
        List<DependencyDTO> dependencies = new ArrayList<>();
        for (String name : needer.binary().needed()) {
            Library found = tree.byName().get(name);
            DependencyDTO dto = new DependencyDTO();
            dto.name = name;
            if (found != null && needer.equals(found.neededBy()) && found.name().equals(name)) {
                dto.path = found.path().toString();
                dto.shared = !found.isPrivate();
                dto.dependencies = dependencies(tree, found);
            }
            if (dto.path != null || needer.equals(tree.missing().get(name))) {
                dependencies.add(dto);
            }
        }
        return dependencies;
    }

    private GenerationDTO generation(Served served) {
        GenerationDTO dto = new GenerationDTO();
        dto.number = served.generation().number();
        if (served.generation().isRetired()) {
            dto.state = GenerationDTO.State.RETIRED;
        } else if (served.generation().isSuperseded()) {
            dto.state = GenerationDTO.State.DRAINING;
        }
        dto.library = served.build().library().toString();
        dto.sha256 = served.build().staged().sha256();
        // The mappings may have been read just before it was unmapped.
        boolean retired = dto.state == GenerationDTO.State.RETIRED;
        NativeCode local = retired ? served.local() : served.origin().local();
        String keptBecause = retired && local != null ? local.keptBecause() : null;
        dto.mapped = local != null && (!retired || keptBecause != null) && mappings.hasAnyOf(local.mappings());
        dto.keptBecause = dto.mapped ? keptBecause : null;
        HostProcess process = served.process();
        dto.process = process == null || retired ? 0 : process.id();
        dto.leases = served.generation().leasesByBundle();
        return dto;
    }

    private static Optional<String> danglingLink(Path file) {
        return Files.isSymbolicLink(file) && Files.notExists(file)
                ? Optional.of(file + " is a link to nothing: mend it")
                : Optional.empty();
    }
}
