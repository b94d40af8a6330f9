package io.berth.catalogue;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.berth.api.BackendException;
import io.berth.api.op.Catalogue;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A catalogue as {@code berth describe --json} prints it.
 *
 * <p>Users store these files. Within one {@code format}, keys are only ever added, and a reader skips those that it does
 * not know. A tensor's default is not kept: it reads back as one that only the backend knows.
 */
public final class CatalogueJson {
    /** The size of the largest file that is read. */
    public static final int MAX_BYTES = 32 << 20;

    static final int FORMAT = 1;

    private static final int MAX_DEPTH = 32;
    private static final Pattern BEYOND_ASCII = Pattern.compile("[^\\x00-\\x7e]");
    private static final String WAY_OUT = "; save it again with 'berth describe NAME --json'";

    private CatalogueJson() {}

    /** Returns the JSON, which ends with a line feed. It is all ASCII, so that it survives any terminal's encoding. */
    public static String write(Catalogue catalogue) {
        String json = new GsonBuilder()
                .setPrettyPrinting()
                .disableHtmlEscaping()
                .create()
                .toJson(Encoder.catalogue(catalogue));
        return BEYOND_ASCII.matcher(json).replaceAll(found -> escape(found.group())) + "\n";
    }

    /**
     * Reads a file in UTF-8.
     *
     * @throws BackendException that names the file, the place and the cause
     */
    public static Catalogue read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BackendException(file + " is larger than a catalogue may be, " + (MAX_BYTES >> 20) + " MiB");
            }
            CharSequence json = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
            return read(json.toString(), file.toString());
        } catch (NoSuchFileException e) {
            throw new BackendException(file + " does not exist; save it with 'berth describe NAME --json'", e);
        } catch (CharacterCodingException e) {
            throw new BackendException(file + " is not in UTF-8; save it in that encoding", e);
        } catch (IOException e) {
            throw new BackendException(file + " cannot be read: " + e, e);
        }
    }

    /**
     * Reads text.
     *
     * @param origin what a message calls the text
     * @throws BackendException that names the origin, the place and the cause
     */
    public static Catalogue read(String json, String origin) {
        try {
            return Decoder.catalogue(new Node(parse(json), "$"));
        } catch (Node.Mismatch e) {
            throw new BackendException(origin + " is no catalogue: " + e.getMessage() + WAY_OUT, e);
        }
    }

    private static JsonElement parse(String json) {
        if (json.isBlank()) {
            throw new Node.Mismatch("it is empty");
        }
        JsonReader reader = new JsonReader(new StringReader(json));
        reader.setStrictness(Strictness.STRICT);
        reader.setNestingLimit(MAX_DEPTH);
        try {
            JsonElement root = JsonParser.parseReader(reader);
            // A strict reader throws here if anything follows.
            JsonToken unused = reader.peek();
            return root;
        } catch (JsonParseException e) {
            throw malformed(Objects.requireNonNullElse(e.getCause(), e));
        } catch (IOException e) {
            throw malformed(e);
        }
    }

    /** Gson's first line has the cause and the place. The rest, and its advice, are for a programmer. */
    private static Node.Mismatch malformed(Throwable cause) {
        String line = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        return new Node.Mismatch((cause instanceof EOFException ? "it is cut short: " : "")
                + line.replaceFirst("^Use JsonReader\\S* to accept ", ""));
    }

    private static String escape(String character) {
        StringBuilder replacement = new StringBuilder();
        character
                .chars()
                .forEach(unit ->
                        replacement.append("\\\\u").append(HexFormat.of().toHexDigits((char) unit)));
        return replacement.toString();
    }
}
