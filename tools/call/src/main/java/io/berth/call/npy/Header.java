package io.berth.call.npy;

import io.berth.api.op.Tensor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What precedes the items: a signature, a version, a length, and a Python dictionary. Messages follow the file's name. */
record Header(ItemType item, boolean fortran, List<Long> shape) {
    private static final byte[] SIGNATURE = "\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1);
    private static final int MAX_BYTES = 65_535;
    private static final int ALIGNMENT = 64;
    private static final Set<String> KEYS = Set.of("descr", "fortran_order", "shape");
    private static final Pattern ENTRY = Pattern.compile("\\G\\s*+['\"](\\w++)['\"]\\s*+:\\s*+"
            + "(['\"][^'\"]{0,40}+['\"]|True|False|\\([^()]*+\\))\\s*+(?:,|\\z)");
    private static final Pattern RECORDS = Pattern.compile("descr['\"]\\s*+:\\s*+\\[");
    private static final Pattern SIZE = Pattern.compile("\\s*+(\\d{1,18})L?\\s*+");

    /** Reads no further than the header's end. */
    static Header read(InputStream in) throws IOException {
        byte[] signature = in.readNBytes(SIGNATURE.length);
        if (!Arrays.equals(signature, SIGNATURE)) {
            throw new IOException(
                    new String(signature, StandardCharsets.ISO_8859_1).startsWith("PK")
                            ? "is a zip or .npz archive; unzip it, and name one of the .npy files"
                            : "is no .npy file: it lacks the signature that numpy.save writes");
        }
        int major = Byte.toUnsignedInt(next(in, 2).get());
        if (major < 1 || major > 3) {
            throw new IOException("has version " + major + " of the .npy format; Berth reads 1 to 3");
        }
        long length = major == 1
                ? Short.toUnsignedInt(next(in, Short.BYTES).getShort())
                : Integer.toUnsignedLong(next(in, Integer.BYTES).getInt());
        if (length > MAX_BYTES) {
            throw new IOException("has a header of " + length + " bytes; the limit is " + MAX_BYTES);
        }
        // The versions' encodings differ only in the names of fields, and records are refused.
        return parse(new String(next(in, (int) length).array(), StandardCharsets.ISO_8859_1).strip());
    }

    /** Returns the number of items. */
    long count() {
        return shape.stream().reduce(1L, (a, b) -> a * b);
    }

    byte[] toBytes() throws IOException {
        String sizes = shape.stream().map(String::valueOf).collect(Collectors.joining(", "));
        String dictionary = "{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }"
                .formatted(item.descr(), fortran ? "True" : "False", shape.size() == 1 ? sizes + "," : sizes);
        int before = SIGNATURE.length + 2 + Short.BYTES;
        String padded = dictionary + " ".repeat(Math.floorMod(-(before + dictionary.length() + 1), ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(before + padded.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(SIGNATURE)
                .put(new byte[] {1, 0})
                .putShort((short) padded.length())
                .put(padded.getBytes(StandardCharsets.ISO_8859_1))
                .array();
    }

    private static Header parse(String dictionary) throws IOException {
        if (RECORDS.matcher(dictionary).find()) {
            throw new IOException("holds records; save one of their fields");
        }
        if (!dictionary.startsWith("{") || !dictionary.endsWith("}")) {
            throw damaged("it is no dictionary");
        }
        String inside = dictionary.substring(1, dictionary.length() - 1).strip();
        Map<String, String> entries = new HashMap<>();
        int end = 0;
        for (Matcher entry = ENTRY.matcher(inside); entry.find(); end = entry.end()) {
            entries.put(entry.group(1), entry.group(2));
        }
        if (end < inside.length() || !entries.keySet().equals(KEYS)) {
            throw damaged("it does not hold just descr, fortran_order and shape");
        }
        String descr = Objects.requireNonNull(entries.get("descr"));
        String order = Objects.requireNonNull(entries.get("fortran_order"));
        if (!order.equals("True") && !order.equals("False")) {
            throw damaged("fortran_order is neither True nor False");
        }
        ItemType item = ItemType.parse(descr.substring(1, descr.length() - 1));
        return new Header(item, order.equals("True"), shape(Objects.requireNonNull(entries.get("shape")), item));
    }

    private static List<Long> shape(String tuple, ItemType item) throws IOException {
        if (!tuple.startsWith("(")) {
            throw damaged("its shape is no tuple");
        }
        String inside = tuple.substring(1, tuple.length() - 1).strip();
        List<Long> shape = new ArrayList<>();
        double bytes = Math.max(item.bytes(), 1);
        for (String word : inside.isEmpty() ? new String[0] : inside.split(",", 0)) {
            Matcher size = SIZE.matcher(word);
            if (!size.matches()) {
                throw damaged("its shape holds something other than sizes");
            }
            shape.add(Long.parseLong(size.group(1)));
            bytes *= (double) Math.max(shape.get(shape.size() - 1), 1);
        }
        if (shape.size() > Tensor.MAX_RANK || bytes >= 0x1p62) {
            throw new IOException("has a shape past the limits of " + Tensor.MAX_RANK + " dimensions and 2^62 bytes");
        }
        return shape;
    }

    private static ByteBuffer next(InputStream in, int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new IOException("is cut short inside its header; save or copy it again");
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static IOException damaged(String cause) {
        return new IOException("has a damaged header: " + cause + "; save it again with numpy.save");
    }
}
