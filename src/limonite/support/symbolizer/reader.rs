//! Reading little-endian data that may be cut short, without ever panicking.

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn at(data: &'a [u8], offset: usize) -> Option<Self> {
        Some(Reader(data.get(offset..)?))
    }

    #[inline(never)]
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        let (taken, rest) = self.0.split_at_checked(count)?;
        self.0 = rest;
        Some(taken)
    }

    /// An unsigned number of up to eight bytes.
    #[inline(never)]
    pub fn number(&mut self, mut size: usize) -> Option<usize> {
        let bytes = self.bytes(size)?;
        let mut value = 0;
        while size > 0 {
            size -= 1;
            value = value << 8 | bytes[size] as usize;
        }
        Some(value)
    }

    /// A LEB128 number. A negative one wraps.
    #[inline(never)]
    pub fn varint(&mut self, signed: bool) -> Option<usize> {
        let (mut value, mut shift) = (0_usize, 0);
        loop {
            let byte = self.number(1)?;
            value |= (byte & 0x7f).checked_shl(shift)?;
            shift += 7;
            if byte < 0x80 {
                let is_negative = signed && byte >= 0x40;
                return Some(if is_negative { value | usize::MAX.unbounded_shl(shift) } else { value });
            }
        }
    }

    /// Text that a zero byte ends.
    #[inline(never)]
    pub fn text(&mut self) -> Option<&'a [u8]> {
        let mut length = 0;
        while *self.0.get(length)? != 0 {
            length += 1;
        }
        let text = self.bytes(length)?;
        self.bytes(1)?;
        Some(text)
    }
}
