//! Finds the numbers that JSON cannot hold.
//!
//! `serde_json` writes NaN and the infinities as `null`. Reading the text back does not always
//! reveal that, because `Some(f64::NAN)` comes back as `None`.

use serde::ser::{self, Error as _, Serialize, Serializer};
use serde_json::{Error, Result};

/// Fails if there is a NaN or an infinity anywhere in `value`.
pub(super) fn check(value: &impl Serialize) -> Result<()> {
    value.serialize(Finite)
}

/// A serializer that visits every part of a value and writes nothing.
struct Finite;

/// Defines methods that ignore their arguments and return `$result`.
macro_rules! accept {
    ($result:tt: $type:ty => $($method:ident($($argument:ty),*))*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$type> {
            Ok($result)
        }
    )*};
}

/// Defines methods that check their last argument.
macro_rules! descend {
    ($receiver:ty => $($method:ident($($argument:ty),*))*) => {$(
        fn $method<T>(self: $receiver, $(_: $argument,)* part: &T) -> Result<()>
        where
            T: Serialize + ?Sized,
        {
            part.serialize(Finite)
        }
    )*};
}

/// Implements the traits that receive the parts of a collection or a struct.
macro_rules! compound {
    ($($name:ident { $($methods:tt)* })*) => {$(
        impl ser::$name for Finite {
            type Ok = ();
            type Error = Error;

            descend!(&mut Self => $($methods)*);
            accept!((): () => end());
        }
    )*};
}

type Name = &'static str;

impl Serializer for Finite {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    fn serialize_f32(self, number: f32) -> Result<()> {
        self.serialize_f64(number.into())
    }

    fn serialize_f64(self, number: f64) -> Result<()> {
        if number.is_finite() {
            return Ok(());
        }
        Err(Error::custom(format!("JSON has no number {number}")))
    }

    accept! { (): () =>
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128)
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_none() serialize_unit() serialize_unit_struct(Name)
        serialize_unit_variant(Name, u32, Name)
    }

    accept! { Self: Self =>
        serialize_seq(Option<usize>) serialize_map(Option<usize>)
        serialize_tuple(usize) serialize_tuple_struct(Name, usize) serialize_struct(Name, usize)
        serialize_tuple_variant(Name, u32, Name, usize)
        serialize_struct_variant(Name, u32, Name, usize)
    }

    descend! { Self =>
        serialize_some() serialize_newtype_struct(Name) serialize_newtype_variant(Name, u32, Name)
    }
}

compound! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}
