package io.berth.commands;

import com.google.gson.stream.JsonWriter;
import io.berth.api.dto.BackendDTO;
import io.berth.api.dto.CandidateDTO;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The backends as a table or as JSON. */
final class Listing {
    private static final List<String> HEADINGS = List.of("Name", "State", "Generation", "Library", "Reason");
    private static final int MAX_COLUMNS = 100;
    private static final int MAX_NAME_COLUMNS = 24;
    private static final int NAME = 0;
    private static final int LIBRARY = 3;
    private static final int REASON = 4;

    /** Where the runtime unpacks what a bundle carries: a long path that differs at every start. */
    private static final Pattern CARRIED = Pattern.compile("/runs/[^/]+/\\.bundle-\\d+/(?:.*/)?([^/]+)$");

    private final List<BackendDTO> backends;

    /** The short names of carried libraries, by path. */
    private final Map<String, String> carried = new HashMap<>();

    Listing(List<BackendDTO> backends) {
        this.backends = backends;
        backends.stream().flatMap(backend -> backend.candidates.stream()).forEach(candidate -> {
            Matcher match = CARRIED.matcher(candidate.path.replace(File.separatorChar, '/'));
            if (match.find()) {
                carried.put(candidate.path, match.group(1) + " in " + candidate.declaration);
            }
        });
    }

    /** Returns a line for each backend, with tabs between cells that are not shortened. */
    List<String> tabSeparated() {
        return backends.stream()
                .map(backend -> String.join("\t", cells(backend, this::withCarriedNames)))
                .toList();
    }

    /**
     * Returns a table that fits a terminal of 100 columns. Most rows have a library or a reason but not both, so a
     * library without a reason may run on under that heading.
     */
    List<String> table() {
        List<List<String>> rows = new ArrayList<>();
        for (BackendDTO backend : backends) {
            List<String> row = new ArrayList<>(cells(backend, reason -> withFileNames(backend, reason)));
            row.set(NAME, TextWidth.shortenMiddle(row.get(NAME), MAX_NAME_COLUMNS));
            rows.add(row);
        }
        int room = MAX_COLUMNS - Table.start(LIBRARY, HEADINGS, rows);
        for (List<String> row : rows) {
            row.set(
                    LIBRARY,
                    TextWidth.shortenMiddle(row.get(LIBRARY), row.get(REASON).isEmpty() ? room : room / 3));
        }
        int roomForReason = MAX_COLUMNS - Table.start(REASON, HEADINGS, rows);
        rows.forEach(row -> row.set(REASON, TextWidth.shortenEnd(row.get(REASON), roomForReason)));
        return Table.lines(HEADINGS, rows);
    }

    /** Returns the JSON array. Scripts read it, so fields are only ever added. */
    String json() {
        StringWriter text = new StringWriter();
        try (JsonWriter json = new JsonWriter(text)) {
            json.setIndent("  ");
            json.beginArray();
            for (BackendDTO backend : backends) {
                json.beginObject();
                json.name("name").value(backend.name);
                json.name("state").value(state(backend));
                json.name("library").value(backend.library);
                json.name("generation").value(backend.generation);
                json.name("reason").value(backend.reason);
                json.name("isolation").value(backend.isolation);
                json.name("isolationReason").value(backend.isolationReason);
                json.endObject();
            }
            json.endArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // JSON lets some control characters through. Their printable form is also their JSON escape.
        return Printable.text(text.toString());
    }

    private List<String> cells(BackendDTO backend, UnaryOperator<String> reason) {
        return Stream.of(
                        backend.name,
                        state(backend),
                        backend.generation == 0 ? "-" : Long.toString(backend.generation),
                        backend.library == null ? "-" : library(backend.library),
                        backend.reason == null ? "" : reason.apply(backend.reason))
                .map(Printable::line)
                .toList();
    }

    /** A library of a bundle that has since been updated is no candidate any more, so its bundle is not known. */
    private String library(String path) {
        Matcher match = CARRIED.matcher(path.replace(File.separatorChar, '/'));
        return carried.getOrDefault(path, match.find() ? match.group(1) + " in a bundle" : path);
    }

    /** An alias has no candidates, so its reason may name the library of any other backend. */
    private String withCarriedNames(String reason) {
        String text = reason;
        for (Map.Entry<String, String> library : carried.entrySet()) {
            text = text.replace(library.getKey(), library.getValue());
        }
        return text;
    }

    /** A reason often starts with a path, which would leave no room for the cause. */
    private String withFileNames(BackendDTO backend, String reason) {
        String text = reason;
        for (CandidateDTO candidate : backend.candidates) {
            text = text.replace(candidate.path, new File(candidate.path).getName());
        }
        for (String declaration : backend.declarations) {
            File file = new File(declaration);
            text = file.isAbsolute() ? text.replace(declaration, file.getName()) : text;
        }
        return withCarriedNames(text);
    }

    static String state(BackendDTO backend) {
        return backend.state.name().toLowerCase(Locale.ROOT);
    }
}
