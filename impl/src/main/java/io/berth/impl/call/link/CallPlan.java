package io.berth.impl.call.link;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the arguments and the result of one C function lie on Linux: by the System V ABI on x86-64, and by the AAPCS64 on
 * aarch64. Neither treats a variadic argument differently from a fixed one.
 *
 * <p>A call is an array of words: nine integer registers, eight floating-point registers, and then the stack. The result comes
 * back in the same registers. A large struct goes by the address of a copy, which lies in a block of scratch memory.
 */
public final class CallPlan {
    public static final int REGISTERS = 17;

    private static final int FIRST_FLOAT = 9;
    private static final int FLOATS = 8;
    private static final int MAX_IN_INTEGER_REGISTERS = 2 * Long.BYTES;
    private static final int MAX_HOMOGENEOUS_MEMBERS = 4;

    /** aarch64 has a register of its own for the address of a large result. */
    private static final int X8 = 8;

    private static final boolean AARCH64 = System.getProperty("os.arch").equals("aarch64");
    private static final int INTEGERS = AARCH64 ? 8 : 6;

    /** Some bytes of a value, in the low end of a word. */
    private record Piece(int offset, int bytes, int word) {}

    /** A value lies in its pieces, or else at an offset in the scratch memory, whose address is then its one piece. */
    private record Place(Layout layout, List<Piece> pieces, int scratchOffset) {
        boolean isIndirect() {
            return scratchOffset >= 0;
        }

        int word() {
            return pieces.get(0).word();
        }
    }

    private final Place[] parameters;
    private final @Nullable Place result;
    private int integers;
    private int floats;
    private int words = REGISTERS;
    private int scratchBytes;

    /** Takes scalars and structs. */
    public CallPlan(@Nullable Layout result, List<? extends Layout> parameters) {
        this.result = result == null ? null : placeResult(result);
        this.parameters = parameters.stream().map(this::placeParameter).toArray(Place[]::new);
    }

    public int words() {
        return words;
    }

    public int scratchBytes() {
        return scratchBytes;
    }

    private Place placeResult(Layout layout) {
        Place inRegisters = inRegisters(layout);
        integers = 0;
        floats = 0;
        return inRegisters != null ? inRegisters : indirect(layout, AARCH64 ? X8 : integers++);
    }

    private Place placeParameter(Layout layout) {
        Place inRegisters = inRegisters(layout);
        if (inRegisters != null) {
            return inRegisters;
        }
        if (AARCH64 && isHomogeneous(layout)) {
            floats = FLOATS;
        } else if (AARCH64 && layout.size() > MAX_IN_INTEGER_REGISTERS) {
            return indirect(layout, integers < INTEGERS ? integers++ : words++);
        } else if (AARCH64) {
            integers = INTEGERS;
        }
        return cut(layout, Long.BYTES, piece -> words++);
    }

    /** Returns null, and takes no register, unless all of the value fits. */
    private @Nullable Place inRegisters(Layout layout) {
        if (AARCH64 && isHomogeneous(layout)) {
            int bytes = layout.alignment();
            return floats + layout.size() / bytes <= FLOATS
                    ? cut(layout, bytes, piece -> FIRST_FLOAT + floats++)
                    : null;
        } else if (layout.size() > MAX_IN_INTEGER_REGISTERS) {
            return null;
        }
        int halves = layout.size() > Long.BYTES ? 2 : 1;
        int integerHalves = AARCH64 ? (1 << halves) - 1 : integerHalves(layout);
        int needed = Integer.bitCount(integerHalves);
        return integers + needed <= INTEGERS && floats + halves - needed <= FLOATS
                ? cut(
                        layout,
                        Long.BYTES,
                        half -> (integerHalves >> half & 1) != 0 ? integers++ : FIRST_FLOAT + floats++)
                : null;
    }

    private static Place cut(Layout layout, int pieceBytes, IntUnaryOperator wordOfPiece) {
        List<Piece> pieces = new ArrayList<>();
        for (int offset = 0; offset < layout.size(); offset += pieceBytes) {
            pieces.add(new Piece(
                    offset, (int) Math.min(pieceBytes, layout.size() - offset), wordOfPiece.applyAsInt(pieces.size())));
        }
        return new Place(layout, pieces, -1);
    }

    private Place indirect(Layout layout, int word) {
        Place place = new Place(layout, List.of(new Piece(0, Long.BYTES, word)), scratchBytes);
        scratchBytes += (int) (layout.size() + Long.BYTES - 1) & -Long.BYTES;
        return place;
    }

    /** Tells whether it is up to four floating-point numbers of one type. */
    private static boolean isHomogeneous(Layout layout) {
        return layout.size() <= (long) MAX_HOMOGENEOUS_MEMBERS * layout.alignment()
                && Set.of(Set.of(Scalar.FLOAT), Set.of(Scalar.DOUBLE))
                        .contains(Set.copyOf(scalarsOf(layout, 0).values()));
    }

    /** Returns a bit for each eight bytes that hold something other than floating-point numbers. */
    static int integerHalves(Layout layout) {
        int bits = 0;
        for (Map.Entry<Long, Scalar> each : scalarsOf(layout, 0).entrySet()) {
            bits |= each.getValue() == Scalar.FLOAT || each.getValue() == Scalar.DOUBLE
                    ? 0
                    : 1 << (each.getKey() / Long.BYTES);
        }
        return bits;
    }

    /** Returns them by their offsets. */
    private static Map<Long, Scalar> scalarsOf(Layout layout, long offset) {
        Map<Long, Scalar> scalars = new HashMap<>();
        if (layout instanceof Layout.Struct struct) {
            for (int i = 0; i < struct.members().size(); i++) {
                scalars.putAll(scalarsOf(
                        struct.members().get(i), offset + struct.offsets().get(i)));
            }
        } else if (layout instanceof Layout.Repeated array) {
            for (int i = 0; i < array.count(); i++) {
                scalars.putAll(
                        scalarsOf(array.element(), offset + i * array.element().size()));
            }
        } else {
            scalars.put(offset, (Scalar) layout);
        }
        return scalars;
    }

    /** Returns the words of a call, given the carriers of its arguments and a block of {@link #scratchBytes}. */
    public long[] lower(Object[] arguments, Memory memory, long scratch) {
        long[] call = new long[words];
        if (result != null && result.isIndirect()) {
            call[result.word()] = scratch + result.scratchOffset();
        }
        for (int i = 0; i < parameters.length; i++) {
            Place place = parameters[i];
            if (!(arguments[i] instanceof byte[] struct)) {
                call[place.word()] = wordOf(arguments[i]);
            } else if (place.isIndirect()) {
                call[place.word()] = scratch + place.scratchOffset();
                memory.view(call[place.word()], struct.length).put(struct);
            } else {
                for (Piece piece : place.pieces()) {
                    call[piece.word()] =
                            word().put(struct, piece.offset(), piece.bytes()).getLong(0);
                }
            }
        }
        return call;
    }

    /** Returns the carrier of the result of a call that has returned. */
    public @Nullable Object lift(long[] call, Memory memory, long scratch) {
        if (result == null) {
            return null;
        } else if (result.layout() instanceof Scalar scalar) {
            return carrierOf(call[result.word()], scalar);
        }
        byte[] struct = new byte[(int) result.layout().size()];
        if (result.isIndirect()) {
            memory.view(scratch + result.scratchOffset(), struct.length).get(struct);
        } else {
            result.pieces()
                    .forEach(piece -> word().putLong(0, call[piece.word()]).get(struct, piece.offset(), piece.bytes()));
        }
        return struct;
    }

    /** Returns the carriers of a callback's arguments, which are scalars. */
    public Object[] argumentsOf(long[] call) {
        return Stream.of(parameters)
                .map(place -> carrierOf(call[place.word()], (Scalar) place.layout()))
                .toArray();
    }

    /** Stores the carrier of a callback's result. */
    public void storeResult(Object carrier, long[] call) {
        call[Objects.requireNonNull(result).word()] = wordOf(carrier);
    }

    private static ByteBuffer word() {
        return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
    }

    private static long wordOf(Object carrier) {
        if (carrier instanceof Float value) {
            return Float.floatToRawIntBits(value);
        }
        return carrier instanceof Double value ? Double.doubleToRawLongBits(value) : ((Number) carrier).longValue();
    }

    /** What a register holds above a narrow value is undefined. */
    private static Object carrierOf(long word, Scalar scalar) {
        return switch (scalar) {
            case INT8 -> (byte) word;
            case INT16 -> (short) word;
            case INT32 -> (int) word;
            case INT64, POINTER -> word;
            case FLOAT -> Float.intBitsToFloat((int) word);
            case DOUBLE -> Double.longBitsToDouble(word);
        };
    }
}
