package io.berth.impl.os;

import static io.berth.impl.os.Win32.KERNEL;
import static io.berth.impl.os.Win32.SECURITY;
import static java.nio.file.attribute.AclEntryPermission.APPEND_DATA;
import static java.nio.file.attribute.AclEntryPermission.DELETE;
import static java.nio.file.attribute.AclEntryPermission.DELETE_CHILD;
import static java.nio.file.attribute.AclEntryPermission.WRITE_ACL;
import static java.nio.file.attribute.AclEntryPermission.WRITE_DATA;
import static java.nio.file.attribute.AclEntryPermission.WRITE_OWNER;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Access control lists, and the change time and file index that Java does not show. */
final class WindowsAccess implements FileAccess {
    static final WindowsAccess INSTANCE = new WindowsAccess();

    private static final int SHARE_ALL = 7;
    private static final int OPEN_EXISTING = 3;
    private static final int DIRECTORIES_TOO = 0x0200_0000;
    private static final int READ_ATTRIBUTES = 0x80;
    private static final int FILE_INFORMATION_BYTES = 52;
    private static final int BASIC_INFORMATION_BYTES = 40;
    private static final Instant EPOCH = Instant.parse("1601-01-01T00:00:00Z");
    private static final long TICKS_PER_SECOND = 10_000_000;
    private static final int MAX_NAME_CHARS = 256;
    private static final int TOKEN_QUERY = 8;
    private static final int TOKEN_USER = 1;
    private static final int TOKEN_USER_BYTES = 256;
    private static final int SID_AFTER_POINTER = 16;

    private static final Set<AclEntryPermission> REPLACING = EnumSet.of(DELETE, DELETE_CHILD, WRITE_ACL, WRITE_OWNER);

    /** On a directory these mean adding a file, and adding a directory. */
    private static final Set<AclEntryPermission> WRITING = EnumSet.of(WRITE_DATA, APPEND_DATA);

    private static final String INSTALLER = "NT SERVICE\\TrustedInstaller";

    /** Everyone, Interactive, Authenticated Users and Users, in this installation's language. */
    private final List<String> anyone =
            Stream.of(1, 11, 17, 27).map(WindowsAccess::wellKnown).toList();

    /** They own what an elevated process creates. */
    private final String administrators = wellKnown(26);

    private final String system = wellKnown(22);
    private final String user = processUser();

    private WindowsAccess() {}

    /** A copy keeps the original's modification time here, so only the change time shows that it is new. */
    @Override
    public Map<String, Object> attributes(Path real) throws IOException {
        long file = KERNEL.call(
                "CreateFileW",
                Win32.widePath(real.toString()),
                READ_ATTRIBUTES,
                SHARE_ALL,
                0L,
                OPEN_EXISTING,
                DIRECTORIES_TOO,
                0L);
        if (file == -1) {
            throw new IOException(Win32.lastError());
        }
        try {
            ByteBuffer facts = Win32.struct(FILE_INFORMATION_BYTES);
            ByteBuffer times = Win32.struct(BASIC_INFORMATION_BYTES);
            if (KERNEL.callInt("GetFileInformationByHandle", file, facts) == 0
                    || KERNEL.callInt("GetFileInformationByHandleEx", file, 0, times, times.capacity()) == 0) {
                throw new IOException(Win32.lastError());
            }
            long written = times.getLong(16);
            // FAT has no change time.
            long changed = times.getLong(24) == 0 ? written : times.getLong(24);
            return Map.of(
                    "volume",
                    facts.getInt(28),
                    "size",
                    facts.getLong(32),
                    "index",
                    facts.getLong(44),
                    "written",
                    written,
                    CHANGED,
                    FileTime.from(
                            EPOCH.plusSeconds(changed / TICKS_PER_SECOND).plusNanos(changed % TICKS_PER_SECOND * 100)));
        } finally {
            KERNEL.call("CloseHandle", file);
        }
    }

    @Override
    public Optional<String> flaw(Path path) {
        try {
            Optional<String> flaw = flawOnWay(path.toAbsolutePath());
            return flaw.isPresent() ? flaw : flawOnWay(path.toRealPath());
        } catch (IOException e) {
            // What cannot be reached cannot be read either, and reading says why.
            return Optional.empty();
        }
    }

    private Optional<String> flawOnWay(Path way) {
        for (Path each = way; each != null; each = each.getParent()) {
            try {
                Optional<String> flaw = ownFlaw(each);
                if (flaw.isPresent()) {
                    return flaw;
                }
            } catch (IOException e) {
                // Users may pass through a directory whose list they cannot read, so those above it still count.
            }
        }
        return Optional.empty();
    }

    private Optional<String> ownFlaw(Path path) throws IOException {
        Set<AclEntryPermission> granted = grantedToAnyone(path);
        Path directory = path.getParent();
        if (directory == null) {
            // Nobody can move a drive's root away.
            granted.remove(DELETE);
        }
        if (!Collections.disjoint(granted, REPLACING)
                || (Files.isRegularFile(path) && !Collections.disjoint(granted, WRITING))) {
            return Optional.of("anyone may change " + path);
        }
        if (directory != null
                && !Collections.disjoint(grantedToAnyone(directory), WRITING)
                && !isOurs(path)
                && !isSystems(path)) {
            return Optional.of("anyone may add to " + directory + ", and " + path + " belongs to another user");
        }
        return Optional.empty();
    }

    private Set<AclEntryPermission> grantedToAnyone(Path path) throws IOException {
        Set<AclEntryPermission> granted = EnumSet.noneOf(AclEntryPermission.class);
        List<AclEntry> entries = acl(path).getAcl();
        if (entries.isEmpty() && Files.isReadable(path)) {
            // An empty list would let nobody read. So there is none, as on FAT, which lets everybody do anything.
            return EnumSet.allOf(AclEntryPermission.class);
        }
        for (AclEntry entry : entries) {
            if (entry.type() == AclEntryType.ALLOW
                    && !entry.flags().contains(AclEntryFlag.INHERIT_ONLY)
                    && anyone.contains(entry.principal().getName())) {
                granted.addAll(entry.permissions());
            }
        }
        return granted;
    }

    private boolean isSystems(Path path) throws IOException {
        return List.of(system, INSTALLER).contains(acl(path).getOwner().getName());
    }

    @Override
    public String advice() {
        return "remove that permission (icacls), or set trust = any in configuration io.berth";
    }

    @Override
    public boolean isOurs(Path path) throws IOException {
        return List.of(user, administrators).contains(acl(path).getOwner().getName());
    }

    /** The list that {@link #restrict} gives a directory is inherited. */
    @Override
    public FileAttribute<?>[] ownerOnly() {
        return new FileAttribute<?>[0];
    }

    @Override
    public void restrict(Path path) throws IOException {
        UserPrincipal us = path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user);
        acl(path)
                .setAcl(List.of(AclEntry.newBuilder()
                        .setType(AclEntryType.ALLOW)
                        .setPrincipal(us)
                        .setPermissions(AclEntryPermission.values())
                        .setFlags(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT)
                        .build()));
    }

    /** Nobody can rename a directory while one inside it is watched. */
    @Override
    public boolean watchesFreely() {
        return false;
    }

    private static AclFileAttributeView acl(Path path) {
        return Files.getFileAttributeView(path, AclFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
    }

    private static String wellKnown(int type) {
        byte[] sid = new byte[TOKEN_USER_BYTES];
        SECURITY.call("CreateWellKnownSid", type, 0L, sid, size(sid.length));
        return accountOf(sid);
    }

    /** A service's {@code user.name} is its machine's, which owns nothing. */
    private static String processUser() {
        ByteBuffer token = Win32.struct(Long.BYTES);
        SECURITY.call("OpenProcessToken", Win32.THIS_PROCESS, TOKEN_QUERY, token);
        byte[] information = new byte[TOKEN_USER_BYTES];
        SECURITY.call("GetTokenInformation", token.getLong(0), TOKEN_USER, information, information.length, size(0));
        KERNEL.call("CloseHandle", token.getLong(0));
        return accountOf(Arrays.copyOfRange(information, SID_AFTER_POINTER, information.length));
    }

    /** Spells an account as Java does. */
    private static String accountOf(byte[] sid) {
        byte[] name = new byte[MAX_NAME_CHARS * Character.BYTES];
        byte[] domain = new byte[MAX_NAME_CHARS * Character.BYTES];
        ByteBuffer nameLength = size(MAX_NAME_CHARS);
        ByteBuffer domainLength = size(MAX_NAME_CHARS);
        boolean known =
                SECURITY.callInt("LookupAccountSidW", 0L, sid, name, nameLength, domain, domainLength, size(0)) != 0;
        return known ? Win32.text(domain, domainLength.getInt(0)) + "\\" + Win32.text(name, nameLength.getInt(0)) : "";
    }

    private static ByteBuffer size(int value) {
        return Win32.struct(Integer.BYTES).putInt(0, value);
    }
}
