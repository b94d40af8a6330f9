package io.berth.impl.os;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** The functions of one of Windows' own DLLs, called with integers, byte arrays and buffers. */
public final class Win32 {
    static {
        FirstUse.openProcess();
    }

    public static final Win32 KERNEL = new Win32("kernel32");
    public static final Win32 SECURITY = new Win32("advapi32");

    /** The handle by which a process means itself. */
    public static final long THIS_PROCESS = -1;

    private static final int FROM_SYSTEM_WITHOUT_INSERTS = 0x1200;
    private static final int MAX_MESSAGE_CHARS = 1024;

    private final NativeLibrary library;

    private Win32(String name) {
        library = NativeLibrary.getInstance(name);
    }

    public Function function(String name) {
        return library.getFunction(name);
    }

    /** Calls a function that returns a handle or an address. */
    public long call(String function, Object... arguments) {
        return function(function).invokeLong(arguments);
    }

    /** Calls a function that returns a {@code BOOL} or a {@code DWORD}. */
    public int callInt(String function, Object... arguments) {
        return function(function).invokeInt(arguments);
    }

    /** Describes why this thread's last call failed. */
    public static String lastError() {
        int error = Native.getLastError();
        byte[] text = new byte[MAX_MESSAGE_CHARS * Character.BYTES];
        int length = KERNEL.callInt(
                "FormatMessageW", FROM_SYSTEM_WITHOUT_INSERTS, 0L, error, 0, text, MAX_MESSAGE_CHARS, 0L);
        return text(text, length).strip() + " (error " + error + ")";
    }

    public static byte[] wide(String text) {
        return (text + '\0').getBytes(StandardCharsets.UTF_16LE);
    }

    /** Spells an absolute path so that it may be longer than 260 characters. */
    public static byte[] widePath(String path) {
        return wide(path.startsWith("\\\\") ? "\\\\?\\UNC" + path.substring(1) : "\\\\?\\" + path);
    }

    public static String text(byte[] wide, int chars) {
        return new String(wide, 0, chars * Character.BYTES, StandardCharsets.UTF_16LE);
    }

    public static ByteBuffer struct(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
