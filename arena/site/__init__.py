"""`arena publish`: writes a league as a public static web site."""
