package io.berth.sources.unpack;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.CloseShieldInputStream;

/**
 * The members of a gzip or bzip2 file, one after another. Commons Compress can join them too, but then takes the zeros
 * with which tar pads its last block for damage.
 */
final class Members extends InputStream {
    private final InputStream raw;
    private final IOFunction<InputStream, InputStream> decoder;
    private InputStream member = InputStream.nullInputStream();

    /**
     * @param raw supports marks, and is the caller's to close
     * @param decoder reads one member, and leaves the stream just after it
     */
    Members(InputStream raw, IOFunction<InputStream, InputStream> decoder) {
        this.raw = raw;
        this.decoder = decoder;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = member.read(bytes, offset, length);
        while (count < 0 && skipPadding()) {
            member.close();
            member = decoder.apply(CloseShieldInputStream.wrap(raw));
            count = member.read(bytes, offset, length);
        }
        return count;
    }

    /** Tells whether anything follows. */
    private boolean skipPadding() throws IOException {
        int next;
        do {
            raw.mark(1);
            next = raw.read();
        } while (next == 0);
        raw.reset();
        return next > 0;
    }

    @Override
    public void close() throws IOException {
        member.close();
    }
}
